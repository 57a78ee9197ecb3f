import { beforeAll, expect, test } from 'vitest';
import { ok } from '../support/http.js';
import { type LlmServer, openAiAs, says, startLlmServer } from '../support/llm-server.js';
import { createOrg, createSkill } from '../support/org.js';
import { refused } from '../support/problem.js';
import { type RunningServer, SECRETS, startServer } from '../support/server.js';

const MIB = 2 ** 20;

let upstream: LlmServer;
let server: RunningServer;

const user = (content) => ({ role: 'user' as const, content });
const chat = (caller, messages, options = {}) =>
  openAiAs(caller).chat.completions.create({ model: 'small', messages }, options);
const addresses = (count) => Array.from({ length: count }, (_, i) => `customer${i}@example.com`);
const customerList = () =>
  addresses(60_000)
    .map((address, i) => `Customer ${i},${address},+1415${2_000_000 + i},renewal is due`)
    .join('\n');

beforeAll(async () => {
  upstream = await startLlmServer();
  server = await startServer({
    args: ['--llm-url', upstream.url, '--rate-limit', '0'],
    env: { ...SECRETS, NODE_OPTIONS: '--max-old-space-size=512' },
    ownProcess: true,
  });
});

test('a list with 120,000 values is served, and other calls are answered meanwhile', async () => {
  const [{ admin }, other] = [await createOrg(server.operator), await createOrg(server.operator)];
  upstream.script = says({ content: 'Ask [EMAIL_60000]' });
  let isOver = false;
  const chatting = chat(admin, [user(customerList())]).finally(() => (isOver = true));
  let answered = 0;
  while (!isOver) answered += Number((await other.admin.invoke('Hi')).status === 200);

  expect((await chatting).choices[0].message.content).toBe('Ask customer59999@example.com');
  expect(upstream.last.text).toContain('Customer 59999,[EMAIL_60000],[PHONE_60000],');
  expect(upstream.last.text).not.toMatch(/@|\+1415/);
  expect(answered).toBeGreaterThan(20);
});

test('a worker gives what the main thread gives: numbering, seals, policies and refusals', async () => {
  const { admin } = await createOrg(server.operator);
  await createSkill(admin, 'say');
  await ok(admin.put('/api/dlp/policy', { types: { CARD: 'block' }, terms: [{ type: 'CLIENT', terms: ['Rossi'] }] }));
  const { sealed } = await ok(admin.invoke('ana@example.com'));
  const many = addresses(3000).join(' ');

  const answer = await ok(admin.post('/api/workspaces/general/invoke', { message: `/say Rossi ${many}`, sealed }));
  expect(answer.prompt).toMatch(/^say: \[CLIENT_1\] \[EMAIL_2\] .* \[EMAIL_3001\]$/);
  const unmasking = { sealed: answer.sealed, text: '[EMAIL_1] [EMAIL_3001]', reason: 'Test' };
  expect((await ok(admin.post('/api/dlp/unmask', unmasking))).text).toBe('ana@example.com customer2999@example.com');
  expect((await ok(admin.post('/api/dlp/mask', { text: many }))).findings).toHaveLength(3000);
  const blocked = admin.invoke(`${many} 4111 1111 1111 1111`);
  expect(await refused(blocked, 422, 'dlp_blocked')).toMatchObject({ types: ['CARD'] });
});

test('work past a limit is refused, and the server lives on', async () => {
  const { admin } = await createOrg(server.operator);
  await createSkill(admin, 'x', { template: 'Go', defaultParams: { input: 'word '.repeat(100_000) } });
  const before = upstream.received.length;
  for (const [messages, reason] of [
    [[user('1 '.repeat(15 * MIB))], 'characters to scan'],
    [Array(19_000).fill(user('/x')), 'characters to scan'],
    [[user('a@b.co '.repeat(600_000))], 'values to mask'],
    [[user(`password: "aaaaaaaaaaaaaaaaaaaaaaaa1" ${'aaaaaaaaaaaaaaaaaaaaaaaa1 '.repeat(550_000)}`)], 'values to mask'],
    [[user('[A_1]'.repeat(600_000))], 'values to mask'],
    [[{ role: 'assistant', function_call: { arguments: `[${'1,'.repeat(1.5 * MIB)}1]` } }], 'separate texts'],
    [[user(Array(200_001).fill('/a'))], 'separate texts'],
    [[user(Array.from({ length: 20_001 }, (_, i) => `/a${i}`))], 'different commands'],
  ]) {
    await expect(chat(admin, messages)).rejects.toMatchObject({
      status: 413,
      message: expect.stringContaining(reason),
    });
  }
  expect(upstream.received).toHaveLength(before);
  await ok(admin.invoke('Hi'));
});

/** One user's heavy chats are masked one at a time. When the first has been answered, the last is far from done. */
async function chatsInLine(caller, signal?) {
  const messages = [user(customerList())];
  const statusOf = (answer) =>
    answer.then(
      () => 200,
      (error) => error.status,
    );
  const statuses = [1, 2, 3, 4].map(() => statusOf(chat(caller, messages, { signal })));
  await Promise.race(statuses);
  return statuses;
}

test('masking stops when the caller hangs up', async () => {
  const { admin } = await createOrg(server.operator);
  const before = upstream.received.length;
  const hangUp = new AbortController();
  await chatsInLine(admin, hangUp.signal);
  hangUp.abort();
  // This one is in line behind the others, so their masking is over when it is answered.
  await chat(admin, [user('word '.repeat(100_000))]);
  expect(upstream.received.length - before).toBeLessThan(4);
  expect(server.output.stderr).not.toContain('failed');
});

test('and when the caller loses their key', async () => {
  const org = await createOrg(server.operator);
  await org.addMember('bo');
  const statuses = await chatsInLine(await org.keyFor({ userId: 'bo' }));
  await ok(org.admin.delete('/api/members/bo'));
  expect((await Promise.all(statuses)).filter((status) => status === 401).length).toBeGreaterThan(1);
});

test('a chat is refused before it is masked if there is no LLM server', async () => {
  const { admin } = await createOrg((await startServer()).operator);
  await ok(admin.put('/api/dlp/policy', { types: { EMAIL: 'block' } }));
  await expect(chat(admin, [user('ana@example.com')])).rejects.toMatchObject({ code: 'upstream_not_configured' });
});
