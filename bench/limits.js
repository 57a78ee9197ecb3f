// Times the built server under a 512 MiB heap: refusals past each limit, and growth below them.
import { BELOW_LIMITS } from './limits/below.js';
import { PAST_LIMITS } from './limits/past.js';
import { create } from './limits/requests.js';
import { newOrg, send, succeed, withServer } from './limits/server.js';

const MAX_REFUSAL_MS = 1000;
/** Only doing the work shows that these limits are passed, so they have no target. A worker thread does it. */
const FOUND_BY_WORKING = ['Pattern CPU time', 'Chat findings'];
/** For ten times the input. Quadratic time would take 100. */
const MAX_GROWTH = 20;
const TRIES = 3;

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

/** Resolves to `{refusals, growths, isMet}`. A refusal is timed once, and a size by its best of three tries. */
const measureLimits = () =>
  withServer(async (url) => {
    const [refusals, growths] = [[], []];
    for (const each of PAST_LIMITS) refusals.push(await timeRefusal(url, each));
    for (const each of BELOW_LIMITS) growths.push(await timeGrowth(url, each));
    const isQuick = ({ name, ms }) => ms <= MAX_REFUSAL_MS || FOUND_BY_WORKING.includes(name);
    const isMet = refusals.every(isQuick) && growths.every(({ growth }) => growth <= MAX_GROWTH);
    return { refusals, growths, isMet };
  });

const { refusals, growths, isMet } = await measureLimits();
const print = (name, ...cells) => console.log(name.padEnd(36) + cells.map((cell) => cell.padStart(12)).join(''));
print('Past the limit on', 'ms');
for (const { name, ms } of refusals) print(name, ms.toFixed(0));
console.log();
print('Below the limit', 'Size', 'ms', 'Tenfold, ms', 'Growth');
for (const { name, size, ms, tenfoldMs, growth } of growths) {
  print(name, String(size), ms.toFixed(0), tenfoldMs.toFixed(0), growth.toFixed(1));
}
console.log(`\nNeeded: each refusal within ${MAX_REFUSAL_MS} ms, except for ${FOUND_BY_WORKING.join(' and ')}`);
console.log(`Needed: a growth of at most ${MAX_GROWTH}`);
if (!isMet) process.exitCode = 1;
