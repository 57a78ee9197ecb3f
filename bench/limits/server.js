// The built server under a 512 MiB heap, with an LLM server that answers at once, and ways to send it requests.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { OPERATOR_KEY, startSkillog } from '../processes.js';

const REPLY = JSON.stringify({ choices: [{ message: { role: 'assistant', content: 'Write to [EMAIL_1].' } }] });

/** Gives `work` the server's URL, and stops the server when that is done. */
export async function withServer(work) {
  const model = createServer((request, response) =>
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(REPLY)),
  );
  await once(model.unref().listen(0, '127.0.0.1'), 'listening');
  const flags = ['--rate-limit', '0', '--llm-url', `http://127.0.0.1:${model.address().port}/v1`];
  const { url, stop } = await startSkillog(flags, { NODE_OPTIONS: '--max-old-space-size=512' });
  try {
    return await work(url);
  } finally {
    await stop();
    model.close();
  }
}

/** The time runs from the first byte sent to the last received. */
export async function send(url, key, [method, path, value]) {
  const body = value && Buffer.from(JSON.stringify(value));
  const started = performance.now();
  const response = await fetch(url + path, { method, body, headers: { authorization: `Bearer ${key}` } });
  const text = await response.text();
  return { ms: performance.now() - started, isOk: response.ok, text };
}

export async function succeed(url, key, request) {
  const answer = await send(url, key, request);
  if (!answer.isOk) throw new Error(`${request[0]} ${request[1]} failed: ${answer.text.slice(0, 500)}`);
  return answer;
}

let orgs = 0;

/** Resolves to the admin's key of a new org, in which the requests of `setUp` have been made. */
export async function newOrg(url, setUp) {
  const org = { id: `org-${orgs++}`, tier: 'enterprise', admin: 'admin' };
  const { adminKey } = JSON.parse((await succeed(url, OPERATOR_KEY, ['POST', '/api/orgs', org])).text);
  for (const request of [['PUT', '/api/workspaces/general', {}], ...setUp]) await succeed(url, adminKey, request);
  return adminKey;
}
