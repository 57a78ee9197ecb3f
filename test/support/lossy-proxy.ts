import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** The URL of a way to a server that delivers the first request, but breaks off in place of its answer. */
export async function losingFirstAnswer(url: string) {
  const { hostname, port } = new URL(url);
  let lost = false;
  const proxy = createServer((near) => {
    const far = connect(Number(port), hostname);
    const hangUp = () => [near, far].forEach((socket) => socket.destroy());
    for (const socket of [near, far]) socket.on('error', hangUp).on('close', hangUp);
    near.pipe(far);
    if (lost) far.pipe(near);
    else far.once('data', hangUp);
    lost = true;
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}
