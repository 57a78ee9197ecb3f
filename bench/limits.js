// Times the built server under a 512 MiB heap: refusals past each limit, and growth below them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { BELOW_LIMITS } from './limits/below.js';
import { PAST_LIMITS } from './limits/past.js';
import { chat, create, MIB, prose, said, times } from './limits/requests.js';
import { OPERATOR_KEY, startSkillog } from './processes.js';

const MAX_REFUSAL_MS = 1000;
/** For ten times the input. Quadratic time would take 100. */
const MAX_GROWTH = 20;
const TRIES = 3;

async function startModelServer() {
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end('{"choices":[]}')),
  );
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** The time runs from the first byte sent to the last received. */
async function send(url, key, [method, path, value]) {
  const body = value && Buffer.from(JSON.stringify(value));
  const started = performance.now();
  const response = await fetch(url + path, { method, body, headers: { authorization: `Bearer ${key}` } });
  const text = await response.text();
  return { ms: performance.now() - started, isOk: response.ok, text };
}

async function succeed(url, key, request) {
  const answer = await send(url, key, request);
  if (!answer.isOk) throw new Error(`${request[0]} ${request[1]} failed: ${answer.text.slice(0, 500)}`);
  return answer;
}

let orgs = 0;

async function newOrg(url, setUp) {
  const org = { id: `org-${orgs++}`, tier: 'enterprise', admin: 'admin' };
  const { adminKey } = JSON.parse((await succeed(url, OPERATOR_KEY, ['POST', '/api/orgs', org])).text);
  for (const request of [['PUT', '/api/workspaces/general', {}], ...setUp]) await succeed(url, adminKey, request);
  return adminKey;
}

async function timeRefusal(url, [name, code, make]) {
  const requests = make();
  const { ms, text } = await send(url, await newOrg(url, requests.slice(0, -1)), requests.at(-1));
  if (!text.includes(`"code":"${code}"`))
    throw new Error(`${name} was not refused with ${code}: ${text.slice(0, 500)}`);
  return { name, ms };
}

async function timeGrowth(url, [name, size, make]) {
  const key = await newOrg(url, [create({ slug: 'a' })]);
  const best = async (n) => {
    const all = [];
    while (all.length < TRIES) all.push((await succeed(url, key, make(n))).ms);
    return Math.min(...all);
  };
  const [ms, tenfoldMs] = [await best(size), await best(10 * size)];
  return { name, size, ms, tenfoldMs, growth: tenfoldMs / ms };
}

/** The longest that another request waits while a chat of 31 MiB in 1,000 messages is handled. */
async function timeHoldUp(url) {
  const long = chat(times(1000, () => said(prose((31 * MIB) / 1000))));
  let isOver = false;
  const chatting = succeed(url, await newOrg(url, []), long).finally(() => (isOver = true));
  let longest = 0;
  while (!isOver) longest = Math.max(longest, (await send(url, '', ['GET', '/healthz'])).ms);
  await chatting;
  return longest;
}

/** Resolves to `{refusals, growths, holdUpMs, isMet}`. A refusal is timed once, and a size by its best of three tries. */
export async function measureLimits() {
  const model = await startModelServer();
  const flags = ['--rate-limit', '0', '--llm-url', `http://127.0.0.1:${model.address().port}/v1`];
  const { url, stop } = await startSkillog(flags, { NODE_OPTIONS: '--max-old-space-size=512' });
  try {
    const [refusals, growths] = [[], []];
    for (const each of PAST_LIMITS) refusals.push(await timeRefusal(url, each));
    for (const each of BELOW_LIMITS) growths.push(await timeGrowth(url, each));
    const isMet =
      refusals.every(({ ms }) => ms <= MAX_REFUSAL_MS) && growths.every(({ growth }) => growth <= MAX_GROWTH);
    return { refusals, growths, holdUpMs: await timeHoldUp(url), isMet };
  } finally {
    await stop();
    model.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { refusals, growths, holdUpMs, isMet } = await measureLimits();
  const print = (name, ...cells) => console.log(name.padEnd(36) + cells.map((cell) => cell.padStart(12)).join(''));
  print('Past the limit on', 'ms');
  for (const { name, ms } of refusals) print(name, ms.toFixed(0));
  console.log();
  print('Below the limit', 'Size', 'ms', 'Tenfold, ms', 'Growth');
  for (const { name, size, ms, tenfoldMs, growth } of growths) {
    print(name, String(size), ms.toFixed(0), tenfoldMs.toFixed(0), growth.toFixed(1));
  }
  console.log(`\nA chat of 31 MiB in 1,000 messages held other requests up for at most ${holdUpMs.toFixed(0)} ms`);
  console.log(`Needed: each refusal within ${MAX_REFUSAL_MS} ms, and a growth of at most ${MAX_GROWTH}`);
  if (!isMet) process.exitCode = 1;
}
