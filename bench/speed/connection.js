import { connect } from 'node:net';

/**
 * One kept-alive HTTP connection, one request at a time. Node's own client costs more than the bare
 * route does, and would leave it idle between requests, which raises its cost for each and so
 * flatters Skillog.
 */
export class Connection {
  #socket;
  #host;
  #received = Buffer.alloc(0);
  #waiting;

  constructor(url) {
    const { host, hostname, port } = new URL(url);
    this.#host = host;
    this.#socket = connect({ host: hostname, port, noDelay: true })
      .on('data', (chunk) => this.#receive(chunk))
      .on('error', (error) => this.#waiting?.reject(error))
      .on('close', () => this.#waiting?.reject(new Error(`${url} closed the connection`)));
  }

  /** Resolves to the parsed answer, and rejects unless it is a success. */
  async send(method, path, key, body) {
    const json = body === undefined ? '' : JSON.stringify(body);
    const { head, text } = await new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      const request =
        `${method} ${path} HTTP/1.1\r\nHost: ${this.#host}\r\nAuthorization: Bearer ${key}\r\n` +
        `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`;
      this.#socket.write(request, (error) => error && reject(error));
    });
    if (!head.startsWith('HTTP/1.1 2')) throw new Error(`${method} ${path}: ${head.split('\r', 1)[0]} ${text}`);
    return JSON.parse(text);
  }

  close() {
    this.#socket.destroy();
  }

  #receive(chunk) {
    const bytes = (this.#received = this.#received.length === 0 ? chunk : Buffer.concat([this.#received, chunk]));
    const headLength = bytes.indexOf('\r\n\r\n');
    if (headLength === -1) return;
    const head = bytes.toString('latin1', 0, headLength);
    const end = headLength + 4 + Number(/^content-length: (\d+)/im.exec(head)?.[1] ?? 0);
    if (bytes.length < end) return;
    this.#received = bytes.subarray(end);
    this.#waiting.resolve({ head, text: bytes.toString('utf8', headLength + 4, end) });
  }
}

export async function withConnection(url, work) {
  const connection = new Connection(url);
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}
