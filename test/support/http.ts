export interface Answer {
  status: number;
  headers: Headers;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests read whatever the server sent
  body: any;
  text: string;
}

/** Plain HTTP as one caller, with no retries and nothing hidden, so that tests see what any client would. */
export class Http {
  constructor(
    readonly url: string,
    readonly key?: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  at(url: string) {
    return new Http(url, this.key, this.headers);
  }

  as(key: string | undefined) {
    return new Http(this.url, key);
  }

  with(headers: Record<string, string>) {
    return new Http(this.url, this.key, { ...this.headers, ...headers });
  }

  get = (path: string) => this.send('GET', path);
  post = (path: string, body?: unknown) => this.send('POST', path, body);
  put = (path: string, body?: unknown) => this.send('PUT', path, body);
  patch = (path: string, body?: unknown) => this.send('PATCH', path, body);
  delete = (path: string) => this.send('DELETE', path);

  invoke = (message: string, workspace = 'general') => this.post(`/api/workspaces/${workspace}/invoke`, { message });

  /** A string, a Buffer or a form is sent as it is. */
  async send(method: string, path: string, body?: unknown): Promise<Answer> {
    const isForm = body instanceof FormData;
    const response = await fetch(this.url + path, {
      method,
      headers: {
        ...(this.key !== undefined && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && !isForm && { 'content-type': 'application/json' }),
        ...this.headers,
      },
      body: isForm || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /^application\/(problem\+)?json\b/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
}

/** The body of an answer that has to be a success. */
export async function ok(answering: Promise<Answer>) {
  const { status, body, text } = await answering;
  if (status >= 300) throw new Error(`Expected a success, got ${status}: ${text}`);
  return body;
}

/** Every item of a paged list. */
export async function listAll(http: Http, path: string) {
  const items = [];
  const first = `${path}${path.includes('?') ? '&' : '?'}limit=1000`;
  for (let page = await ok(http.get(first)); ; page = await ok(http.get(`${first}&cursor=${page.next}`))) {
    items.push(...page.items);
    if (page.next === null) return items;
  }
}

export function countStatuses(answers: Answer[]) {
  const counts: Record<number, number> = {};
  for (const { status } of answers) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}
