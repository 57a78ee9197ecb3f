// Times one org's calls while another org's chat, a 4 MiB customer list, is masked.
import { chat, create, invoke, MIB, said, times } from './limits/requests.js';
import { newOrg, succeed, withServer } from './limits/server.js';

const MAX_SHARE = 0.1;
const ROUNDS = 5;
const WARM_UP_CALLS = 200;
/** Each has an address and a phone, which makes 120,000 values. */
const CUSTOMERS = 60_000;

function customerList() {
  const rows = times(CUSTOMERS, (i) => {
    const phone = `+1 415 ${200 + Math.floor(i / 10_000)} ${String(i % 10_000).padStart(4, '0')}`;
    return `Customer ${i},customer${i}@example.com,${phone},`.padEnd((4 * MIB) / CUSTOMERS, 'renewal due ');
  });
  return ['name,email,phone,note', ...rows].join('\n');
}

const list = chat([{ role: 'system', content: 'Be brief.' }, said(`Who is due?\n${customerList()}`)]);
const call = invoke('/a Ask ana@example.com');

const rounds = await withServer(async (url) => {
  const [chatKey, callKey] = [await newOrg(url, []), await newOrg(url, [create({ slug: 'a' })])];
  for (let i = 0; i < WARM_UP_CALLS; i++) await succeed(url, callKey, call);
  const results = [];
  while (results.length < ROUNDS) {
    let isOver = false;
    const chatting = succeed(url, chatKey, list).finally(() => (isOver = true));
    const calls = [];
    while (!isOver) calls.push((await succeed(url, callKey, call)).ms);
    results.push({ chatMs: (await chatting).ms, calls: calls.length, slowestMs: Math.max(...calls) });
  }
  return results;
});

const print = (...cells) => console.log(cells.map((cell) => cell.padStart(18)).join(''));
print('Chat, ms', 'Calls beside it', 'Slowest call, ms', 'Share');
for (const { chatMs, calls, slowestMs } of rounds) {
  print(chatMs.toFixed(0), String(calls), slowestMs.toFixed(0), (slowestMs / chatMs).toFixed(3));
}
console.log(`\nThe first round starts a worker thread. Needed: a share under ${MAX_SHARE} in every round`);
if (rounds.some(({ chatMs, slowestMs }) => slowestMs >= MAX_SHARE * chatMs)) process.exitCode = 1;
