import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, expect, test, vi } from 'vitest';
import type { Answer, Http } from './support/http.js';
import {
  answersJson,
  DONE,
  event,
  type LlmServer,
  openAiAs,
  openStream,
  says,
  startLlmServer,
  streams,
} from './support/llm-server.js';
import { createOrg } from './support/org.js';
import { refusalToStart, SECRETS, startServer } from './support/server.js';

const V1 = '/api/workspaces/general/v1';
const KEY = ['sk', 'Zq7Lm2Xv9Rt4Kp8Wn3Hy6Bd5'].join('-');
const HI = { model: 'small', messages: [{ role: 'user' as const, content: 'Tell ana@example.com' }] };

let upstream: LlmServer;
let gateway: Awaited<ReturnType<typeof startGateway>>;
let admin: Http;

async function startGateway(args: string[], ownProcess = false) {
  const server = await startServer({ args, env: { ...SECRETS, SKILLOG_LLM_KEY: KEY }, ownProcess });
  return { ...server, admin: (await createOrg(server.operator)).admin };
}

const post = (body: unknown = HI, as = admin) => as.post(`${V1}/chat/completions`, body);
const stream = (as = admin) => openAiAs(as).chat.completions.create({ ...HI, stream: true });

async function failed(answering: Promise<Answer>, status: number, code: string) {
  const answer = await answering;
  expect([answer.status, answer.body?.error?.code], answer.text).toEqual([status, code]);
  expect(answer.headers.get('content-type')).toMatch(/^application\/json/);
  expect(Object.keys(answer.body.error)).toEqual(['message', 'type', 'param', 'code']);
  return answer;
}

async function read(streaming) {
  let text = '';
  try {
    for await (const chunk of await streaming) text += chunk.choices[0]?.delta.content ?? '';
    return { text };
  } catch (error) {
    return { text, error };
  }
}

beforeAll(async () => {
  upstream = await startLlmServer();
  gateway = await startGateway(['--llm-url', upstream.url], true);
  admin = gateway.admin;
});

test("Skillog's own refusals have OpenAI's shape", async () => {
  await failed(post(HI, admin.as('wrong')), 401, 'unauthenticated');
  await failed(post(HI, gateway.operator), 403, 'forbidden');
  await failed(admin.post('/api/workspaces/nowhere/v1/chat/completions', HI), 404, 'not_found');
  await failed(admin.post(`${V1}/embeddings`, {}), 404, 'not_found');
  await failed(admin.get('/api/workspaces/%ff/v1/models'), 400, 'invalid_request');
  const bodies = [
    '',
    '{',
    'null',
    '{}',
    '{"messages":[]}',
    '{"messages":[1]}',
    '{"messages":[{"role":"user"}],"n":01}',
  ];
  for (const body of [
    ...bodies,
    Buffer.from([0xff]),
    `{"messages":[{"role":"user"}],"x":${'['.repeat(1e5)}${']'.repeat(1e5)}}`,
  ]) {
    await failed(post(body), 400, 'invalid_request');
  }
  await failed(post({ ...HI, x: Array(2e6).fill(0) }), 413, 'too_large');
  const many = Array(200_001).fill('a');
  for (const fields of [{ content: many }, { function_call: { arguments: JSON.stringify(many) } }]) {
    await failed(post({ messages: [{ role: 'assistant', ...fields }] }), 413, 'too_large');
  }
});

test.each([
  ['a body over the limit', () => admin.key, 32 * 2 ** 20 + 1, 413, 'too_large'],
  ['a large body with a wrong key', () => 'wrong', 20 * 2 ** 20, 401, 'unauthenticated'],
])('%s is refused before it is read', async (_, key, length, status, code) => {
  const headers = { authorization: `Bearer ${key()}`, 'content-type': 'application/json', 'content-length': length };
  const sending = request(`${admin.url}${V1}/chat/completions`, { method: 'POST', headers });
  sending.flushHeaders();
  const [response] = await once(sending, 'response');
  const [body] = await once(response, 'data');
  sending.destroy();
  expect([response.statusCode, JSON.parse(body).error.code]).toEqual([status, code]);
});

test("the LLM server's error keeps its status, code and advice", async () => {
  const error = { message: 'Slow down', type: 'requests', param: null, code: 'rate_limit_exceeded' };
  upstream.script = answersJson({ error }, 429, { 'retry-after': '7' });
  const { body, headers } = await failed(post(), 429, error.code);
  expect([body, headers.get('retry-after')]).toEqual([{ error }, '7']);
});

test.each([
  ['a bare message', answersJson({ error: 'No such model' }, 404), 404, 'upstream_error'],
  ['a page', (response) => response.writeHead(503).end('<h1>Down</h1>'), 503, 'upstream_error'],
  ['an error as a success', answersJson({ error: { message: 'Busy', code: 502 } }), 502, 'upstream_error'],
  ['no JSON', (response) => response.end('Hello'), 502, 'upstream_bad_reply'],
  ['too much', (response) => response.end(' '.repeat(33 * 2 ** 20) + '{}'), 502, 'upstream_bad_reply'],
  ['a redirect', (response) => response.writeHead(307, { location: '/v1/other' }).end(), 502, 'upstream_bad_reply'],
  ['a hang-up', (response) => response.destroy(), 502, 'upstream_unreachable'],
  ['401', answersJson({ error: { message: `Bad key ${KEY}` } }, 401), 502, 'upstream_denied'],
  ['403', answersJson({}, 403), 502, 'upstream_denied'],
])('an LLM server that answers with %s', async (_, script, status, code) => {
  upstream.script = script;
  const before = upstream.received.length;
  expect((await failed(post(), status, code)).text).not.toContain(KEY);
  expect(upstream.received).toHaveLength(before + 1);
});

test.each([KEY, KEY.slice(0, 9), KEY.slice(8, 16), `${KEY.slice(0, 5)}***${KEY.slice(-4)}`, `…${KEY.slice(-4)}`])(
  'an echo of the key is hidden in errors: %#',
  async (echo) => {
    const error = { message: `No credit for ${echo} today`, param: echo };
    const hidden = /^No credit for …?(\[redacted\]\**)+ today$/;
    upstream.script = answersJson({ error }, 400);
    const { body } = await post();
    expect(body.error).toMatchObject({
      message: expect.stringMatching(hidden),
      param: expect.stringMatching(/redacted/),
    });
    upstream.script = streams(`data: ${JSON.stringify({ error })}\n\n`);
    expect((await read(stream())).error).toMatchObject({ message: expect.stringMatching(hidden) });
  },
);

test('a moderation refusal keeps its 403 and its metadata, and the SDK sends the prompt once', async () => {
  const client = openAiAs(admin).withOptions({ maxRetries: 2 });
  const metadata = { reasons: ['harassment'], flagged_input: 'Tell [EMAIL_1]', provider_name: 'Example' };
  const error = { code: 403, message: 'Your input was flagged', metadata: { ...metadata, raw: `Bearer ${KEY}` } };
  const before = upstream.received.length;
  for (const [status, stream] of [
    [403, false],
    [403, true],
    [200, false],
  ] as const) {
    upstream.script = answersJson({ error }, status);
    await expect(client.chat.completions.create({ ...HI, stream })).rejects.toMatchObject({
      status: 403,
      error: { message: error.message, metadata: { ...metadata, raw: 'Bearer [redacted]' } },
    });
  }
  upstream.script = answersJson({ error: { code: 403, message: 'Key limit exceeded' } }, 403);
  await expect(client.chat.completions.create(HI)).rejects.toMatchObject({ status: 502, code: 'upstream_denied' });
  expect(upstream.received).toHaveLength(before + 4);
});

test("a base URL's path and query reach the LLM server, and the query shows nowhere", async () => {
  const token = ['Hq4', 'Tn8Vb2', 'Xc6Jm1'].join('');
  const query = `?api-version=2024-10-21&token=${token}`;
  const server = await startLlmServer();
  const url = new URL(`/v1beta/openai/${query}`, server.url).href;
  const { admin, output, stop } = await startGateway(['--llm-url', url, '--log-level', 'info']);
  await openAiAs(admin).chat.completions.create(HI);
  server.script = (response, request) => answersJson({ error: `No route ${request.url}` }, 404)(response, request);
  const { body } = await failed(admin.get(`${V1}/models`), 404, 'upstream_error');
  expect(body.error.message).toBe('No route /v1beta/openai/models[redacted]');
  expect(server.received.map(({ url }) => url)).toEqual([
    `/v1beta/openai/chat/completions${query}`,
    `/v1beta/openai/models${query}`,
  ]);
  server.stop();
  const { text } = await failed(post(HI, admin), 502, 'upstream_unreachable');
  await stop();
  expect(text + output.stdout + output.stderr).not.toContain(token);
});

test('an echo of the key is hidden in replies', async () => {
  upstream.script = says({ content: `Got ${KEY} and ${KEY.slice(4, 18)}` });
  expect((await post()).body.choices[0].message.content).toBe('Got [redacted] and [redacted]');
});

test.each([
  ['an error', (response) => response.end('event: error\ndata: Out of memory\n\n'), 'upstream_error'],
  ['garbage', (response) => response.end('data: {"cho\n\n'), 'upstream_bad_reply'],
  ['an endless line', (response) => response.write(`data: ${'a'.repeat(33 * 2 ** 20)}`), 'upstream_bad_reply'],
  ['a hang-up', (response) => response.destroy(), 'upstream_unreachable'],
])('%s in a stream comes after the text so far', async (_, fail, code) => {
  upstream.script = (response) => openStream(response).write(event({ content: 'To [EMA' }), () => fail(response));
  expect(await read(stream())).toMatchObject({ text: 'To [EMA', error: { code } });
  await upstream.last.closed;
});

const TEXT = event({ content: 'To [EMA' });
const STOP = event({}, 'stop');
const FULL = JSON.stringify({ code: 400, message: 'The context is full', type: 'invalid_request_error' });
const USAGE = 'data: {"choices":[],"usage":{"total_tokens":9}}\n\n';

test.each([
  ['[DONE] and no finish reason', [TEXT, DONE], /before the answer was finished/],
  ['neither of them', [TEXT], /before the answer was finished/],
  ['an empty finish reason', [TEXT, event({}, ''), USAGE, DONE], /before the answer was finished/],
  ['the finish reason "error"', [TEXT, event({}, 'error'), DONE], /before the answer was finished/],
  ['one of two choices unfinished', [TEXT, event({}, null, 1), STOP, DONE], /before the answer was finished/],
  ['no choice', [USAGE, DONE], /holds no answer/],
  ['an error: line', [TEXT, `error: ${FULL}\n\n`, DONE], /^The context is full$/],
  ['an error: line after the finish', [TEXT, STOP, `error:${FULL}\r\n\r\n`, DONE], /^The context is full$/],
  ['an error: line in words, with no line end', [TEXT, `error: No slot for ${KEY}`], /^No slot for \[redacted\]$/],
  ['a bare error', [TEXT, `{"error":${FULL}}\n`, DONE], /^The context is full$/],
  ['an error on a choice', [TEXT, `data: {"choices":[{"error":${FULL}}]}\n\n`, STOP, DONE], /^The context is full$/],
])('a stream with %s ends with an error', async (_, events, message) => {
  upstream.script = streams(...events);
  expect(await read(stream())).toMatchObject({
    text: events.includes(TEXT) ? 'To [EMA' : '',
    error: { message: expect.stringMatching(message) },
  });
  expect((await post({ ...HI, stream: true })).text).not.toContain('[DONE]');
});

test.each([
  ['no [DONE]', [TEXT, STOP]],
  ['chunks after the finish', [TEXT, event({}, 'length'), event({}), USAGE, DONE]],
  ['two choices', [TEXT, event({}, null, 1), STOP, event({}, 'tool_calls', 1), DONE]],
  ['a first chunk with no choice, and unknown fields', [USAGE, 'ping: 1\n\n', TEXT, STOP, DONE]],
])('a whole stream with %s ends cleanly', async (_, events) => {
  upstream.script = streams(...events);
  expect(await read(stream())).toEqual({ text: 'To [EMA' });
  expect((await post({ ...HI, stream: true })).text.endsWith(DONE)).toBe(true);
});

test('a caller who hangs up cancels the request, before the reply and during it', async () => {
  const caller = new AbortController();
  upstream.script = () => caller.abort();
  await expect(openAiAs(admin).chat.completions.create(HI, { signal: caller.signal })).rejects.toThrow('aborted');
  await upstream.last.closed;

  upstream.script = (response) => openStream(response).write(event({ content: 'One' }));
  const chunks = await stream();
  await chunks[Symbol.asyncIterator]().next();
  chunks.controller.abort();
  await upstream.last.closed;
});

test('a silent LLM server times out, and a caller who does not read is not buffered for', async () => {
  const { admin } = await startGateway(['--llm-url', upstream.url, '--llm-timeout', '1']);
  upstream.script = () => undefined;
  await failed(post(HI, admin), 504, 'upstream_timeout');
  await upstream.last.closed;
  upstream.script = (response) => openStream(response).write(event({ content: 'One' }));
  expect(await read(stream(admin))).toMatchObject({ text: 'One', error: { code: 'upstream_timeout' } });

  const [offered, chunk] = [2000, event({ content: 'a'.repeat(2 ** 16) })];
  let taken = 0;
  upstream.script = (response) => {
    const write = () => ++taken < offered && response.write(chunk, (error) => error ?? write());
    openStream(response).write(chunk, write);
  };
  const unread = await stream(admin);
  await upstream.last.closed;
  unread.controller.abort();
  expect(taken).toBeLessThan(offered / 2);
});

test('no LLM server, one that is down, and the rate limit', async () => {
  const bare = await startGateway(['--rate-limit', '4']);
  await failed(post(HI, bare.admin), 503, 'upstream_not_configured');
  await failed(bare.admin.get(`${V1}/models`), 503, 'upstream_not_configured');
  expect((await bare.admin.get(`${V1}/status`)).body).toEqual({ configured: false });
  expect((await gateway.admin.get(`${V1}/status`)).body).toEqual({ configured: true });
  expect((await failed(post(HI, bare.admin), 429, 'rate_limited')).headers.get('retry-after')).toMatch(/^\d+$/);

  const gone = await startLlmServer();
  const orphan = await startGateway(['--llm-url', gone.url]);
  gone.stop();
  await failed(post(HI, orphan.admin), 502, 'upstream_unreachable');
});

test.each([
  'localhost:8080/v1?key=hush',
  'ftp://127.0.0.1/v1?key=hush',
  'http://127.0.0.1/v1?key=a#hush',
  'http://a:hush@127.0.0.1/v1',
])('--llm-url %s stops the start', async (url) => {
  const said = await refusalToStart({ args: ['--llm-url', url] });
  expect(said).toContain('--llm-url');
  expect(said).not.toContain('hush');
});

test('SIGTERM lets a stream finish, and the log holds no text and no key', async () => {
  let response;
  upstream.script = (it) => (response = openStream(it)).flushHeaders();
  const chunks = await stream();
  const exited = gateway.stop();
  await vi.waitFor(() => expect(admin.get('/healthz')).rejects.toThrow(), 10_000);
  response.end(event({ content: '[EMAIL_1]' }, 'stop') + DONE);
  expect(await read(chunks)).toEqual({ text: 'ana@example.com' });
  expect(await exited).toBe(0);
  expect(gateway.output.stderr).toContain('The LLM server failed');
  expect(gateway.output.stderr).not.toMatch(new RegExp(`Tell|ana@|${KEY.slice(3, 9)}|"level":"error"`));
});
