import type OpenAI from 'openai';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { type Http, ok } from './support/http.js';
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
import { createOrg, createSkill } from './support/org.js';
import { type RunningServer, SECRETS, startServer } from './support/server.js';

const COMPLETIONS = '/api/workspaces/general/v1/chat/completions';
const ANA = 'ana@example.com';
const BO = 'bo@example.org';
const IBAN = 'GB82WEST12345698765432';
const TERM = 'Blue "Heron" $& \\ Ltd';

let upstream: LlmServer;
let server: RunningServer;
let org: Awaited<ReturnType<typeof createOrg>>;
let admin: Http;
let openai: OpenAI;

const user = (content) => ({ role: 'user' as const, content });
const assistant = (content) => ({ role: 'assistant' as const, content });
const chat = (messages, fields = {}) => openai.chat.completions.create({ model: 'small', messages, ...fields });
const sent = async (messages, fields = {}) => (await chat(messages, fields), upstream.last.body.messages);
const entryOf = async (message: string) => (await ok(admin.invoke(message))).context.content;
const toolCall = (args: unknown) => ({ id: 'call_1', type: 'function', function: { name: 'send', arguments: args } });

beforeAll(async () => {
  upstream = await startLlmServer();
  server = await startServer({
    args: ['--llm-url', `${upstream.url}/`],
    env: { ...SECRETS, SKILLOG_LLM_KEY: 'local' },
  });
  org = await createOrg(server.operator);
  admin = org.admin;
  openai = openAiAs(admin);
  await createSkill(admin, 'say');
  await createSkill(admin, 'count', {
    template: 'Count to {{n}}',
    inputSchema: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] },
  });
  await ok(admin.put('/api/dlp/policy', { types: { IBAN: 'block' }, terms: [{ type: 'CLIENT', terms: [TERM] }] }));
});

beforeEach(() => {
  upstream.script = says({ content: 'Hello' });
});

describe('calls', () => {
  test('each one becomes the entry that invoke gives, and nothing is added', async () => {
    const others = [{ role: 'system', content: '/say no' }, assistant('/say nor this'), user('/unknown <|im_start|>')];
    await chat([user(`/say ${ANA}`), ...others, user('/count 3')]);
    const messages = [user(await entryOf(`/say ${ANA}`)), ...others, user(await entryOf('/count 3'))];
    expect(upstream.last.body).toEqual({ model: 'small', messages });
    expect(upstream.last.url).toBe('/v1/chat/completions');
  });

  test('the first text part can be one, and the other parts stay', async () => {
    const image = { type: 'image_url', image_url: { url: 'https://192.0.2.7/cat.png' } };
    const part = (text) => ({ type: 'text', text, cache_control: { type: 'ephemeral' } });
    expect(await sent([user([image, part('/say hi'), part(`/say ${BO}`)])])).toEqual([
      user([image, part(await entryOf('/say hi')), part('/say [EMAIL_1]')]),
    ]);
  });

  test('the last one is refused where an earlier one goes on as masked text', async () => {
    const bad = user(`/count ${ANA}`);
    await expect(chat([bad])).rejects.toMatchObject({ status: 400, code: 'invalid_params', param: 'n' });
    expect(await sent([bad, user('Hi')])).toEqual([user('/count [EMAIL_1]'), user('Hi')]);
  });

  test('only the latest is counted, and not again in its tool loop', async () => {
    const count = async () =>
      Number(/invocations_total\{kind="skill"\} (\d+)/.exec((await admin.get('/metrics')).text)?.[1]);
    await chat([user('/say one')]);
    const before = await count();
    const messages = [user('/say one'), assistant('Yes'), user('/say two')];
    await chat(messages);
    await chat([...messages, { role: 'tool', tool_call_id: 'call_1', content: 'Sent' }]);
    expect(await count()).toBe(before + 1);
  });

  test('short commands cannot compile to any size', async () => {
    await createSkill(admin, 'long', { template: 'word '.repeat(100_000) + '{{input}}' });
    await expect(chat(Array(70).fill(user('/long')))).rejects.toMatchObject({ status: 413, code: 'too_large' });
  });
});

describe('the request', () => {
  test('has all its text masked, with one numbering', async () => {
    const conversation = (a: string, b: string, name: string) => [
      { role: 'developer', content: [{ type: 'text', text: a }] },
      { role: 'user', name, content: b },
      { role: 'assistant', content: [{ type: 'refusal', refusal: a }], refusal: b, reasoning_content: a, reasoning: b },
      { role: 'assistant', reasoning_details: [{ type: 'reasoning.text', text: a, signature: '192.0.2.7' }] },
      { role: 'assistant', tool_calls: [toolCall(`{"to": "${b}"}`), toolCall({ id: a })] },
      { role: 'assistant', function_call: { name: 'send', arguments: `{"to":"${a}"}` } },
      { role: 'tool', tool_call_id: 'call_1', content: `Sent to ${b}` },
    ];
    const messages = await sent(conversation(ANA, BO, BO), { prediction: { type: 'content', content: ANA } });
    expect(messages).toEqual(conversation('[EMAIL_1]', '[EMAIL_2]', 'EMAIL_2'));
    expect(upstream.last.body.prediction).toEqual({ type: 'content', content: '[EMAIL_1]' });
  });

  test.each([
    ['{ "to":"ana\\u0040example.com",\n"n":1.0 }', '{ "to":"[EMAIL_1]",\n"n":1.0 }'],
    [`{"to":"${ANA}","to":[{"${BO}":null}]}`, '{"to":"[EMAIL_1]","to":[{"[EMAIL_2]":null}]}'],
    ['{"card":4111111111111111110,"n":9007199254740993}', '{"card":"[CARD_1]","n":9007199254740993}'],
    ['{"phone":{"a":[5550142]},"b":5550143}', '{"phone":{"a":["[PHONE_1]"]},"b":5550143}'],
    [JSON.stringify({ ['__proto__']: TERM }), '{"__proto__":"[CLIENT_1]"}'],
    ['{"to":"ana\\u0040example.com", "cut', '{"to":"[EMAIL_1]", "cut'],
    ['['.repeat(80) + `"${ANA}"` + ']'.repeat(80), '['.repeat(80) + '"[EMAIL_1]"' + ']'.repeat(80)],
    ['{"a":'.repeat(80) + '1' + '}'.repeat(80), '{"a":'.repeat(80) + '1' + '}'.repeat(80)],
    ['', ''],
  ])('has the tool arguments %s masked in place', async (given, masked) => {
    const [message] = await sent([{ role: 'assistant', tool_calls: [toolCall(given)] }]);
    expect(message.tool_calls).toEqual([toolCall(masked)]);
  });

  test('keeps its masks as restored replies come back', async () => {
    upstream.script = says({ content: 'Ask [EMAIL_2], cy@example.net or [EMAIL_4]' });
    const messages = [user(`/say ${ANA} or ${BO}`)];
    const { choices } = await chat(messages);
    const [first] = upstream.last.body.messages;
    expect(await sent([...messages, choices[0].message, user(`di@example.net, ${ANA}`)])).toEqual([
      first,
      assistant('Ask [EMAIL_2], [EMAIL_3] or [EMAIL_4]'),
      user('[EMAIL_5], [EMAIL_1]'),
    ]);
  });

  test('is refused for a blocked value, and names the message that holds it', async () => {
    const before = upstream.received.length;
    const others = ['system', 'user', 'tool'].map((role) => ({ role, content: IBAN }));
    for (const blocked of [user('/say GB82 WEST 1234 5698 7654 32'), ...others]) {
      await expect(chat([assistant(IBAN), blocked, user('Hi')])).rejects.toMatchObject({
        status: 422,
        code: 'dlp_blocked',
        param: 'messages[1]',
        message: expect.stringContaining('message 2 of'),
      });
    }
    expect(upstream.received).toHaveLength(before);
  });

  test('goes on, masked, when the blocked value is one that the model wrote', async () => {
    const [question, thanks] = [user('What does an IBAN look like?'), user('Thanks')];
    const messages = await sent([question, assistant(`Like ${IBAN}`), thanks]);
    expect(messages).toEqual([question, assistant('Like [IBAN_1]'), thanks]);
  });

  test('passes unknown fields on exactly', async () => {
    const unknown = '"__proto__":{"x":1e400},"seed":18446744073709551615,"t":1.0';
    const body = `{${unknown},"messages":[{"role":"user","content":"Hi",${unknown}}]}`;
    await ok(admin.post(COMPLETIONS, body));
    expect(upstream.last.text).toBe(body);
  });

  test('may be larger than those of other routes', async () => {
    const content = [{ type: 'image_url', image_url: { url: `data:image/png;base64,${'QUJD'.repeat(2 ** 21)}` } }];
    expect(await sent([user(content)])).toEqual([user(content)]);
  });

  test("carries the server's key, and none of the caller's headers", async () => {
    const service = await org.keyFor({ service: true, name: 'chat' });
    await org.addMember('vi');
    const client = openAiAs(service, 'general', { 'on-behalf-of': 'vi', cookie: 'a=b' });
    await client.chat.completions.create({ model: 'small', messages: [user('Hi')] });
    const { authorization, ...others } = upstream.last.headers;
    expect(authorization).toBe('Bearer local');
    expect(Object.keys(others).sort().join(' ')).toBe(
      'accept-encoding connection content-length content-type host user-agent',
    );
  });
});

describe('the reply', () => {
  const messages = [user(`${ANA} of ${TERM}`)];

  test('is restored in every field, and arguments stay JSON', async () => {
    const reply = (text: string) => {
      const args = JSON.stringify({ to: text });
      return {
        content: text,
        refusal: text,
        reasoning_content: text,
        tool_calls: [toolCall(args)],
        function_call: { arguments: args },
      };
    };
    upstream.script = says(reply('[EMAIL_1] [CLIENT_1] [EMAIL_2]'));
    expect((await chat(messages)).choices[0].message).toEqual({
      role: 'assistant',
      ...reply(`${ANA} ${TERM} [EMAIL_2]`),
    });
  });

  test('stays JSON if JSON was asked for, and is masked again when it comes back', async () => {
    upstream.script = says({ content: '{"who":"[CLIENT_1]"}' });
    const { message } = (await chat(messages, { response_format: { type: 'json_object' } })).choices[0];
    expect(JSON.parse(message.content ?? '')).toEqual({ who: TERM });
    expect((await sent([...messages, message]))[1]).toEqual(assistant('{"who":"[CLIENT_1]"}'));
  });

  test('is restored across chunks, for each choice and tool call', async () => {
    const begin = (index, args) => ({ tool_calls: [{ index, ...toolCall(args) }] });
    const more = (index, args) => ({ tool_calls: [{ index, function: { arguments: args } }] });
    upstream.script = streams(
      event({ role: 'assistant', content: 'To [EMA' }),
      event({ role: 'assistant', ...begin(0, '{"a":"[CLI') }, null, 1),
      event(begin(1, '{"b":"[EMAIL_'), null, 1),
      event({ content: 'IL_1] or [EM' }),
      event(more(0, 'ENT_1]"}'), null, 1),
      event(more(1, '1]"}'), 'tool_calls', 1),
      event({}, 'length'),
      DONE,
    );
    const { choices } = await openai.chat.completions.stream({ model: 'small', n: 2, messages }).finalChatCompletion();
    expect(choices).toMatchObject([
      { message: { content: `To ${ANA} or [EM` }, finish_reason: 'length' },
      { message: { tool_calls: [toolCall(JSON.stringify({ a: TERM })), toolCall(`{"b":"${ANA}"}`)] } },
    ]);
  });

  test('is not held back, and what is held comes at the end of the stream', async () => {
    let response;
    upstream.script = (it) => (response = openStream(it)).flushHeaders();
    const chunks = (await openai.chat.completions.create({ model: 'small', messages, stream: true }))[
      Symbol.asyncIterator
    ]();
    const next = async () => (await chunks.next()).value?.choices[0].delta.content;
    for (const [content, shown] of [
      ['a [x', 'a [x'],
      ['[EMAIL_2', '[EMAIL_2'],
      ['é [EMAIL_1', 'é '],
      [']', ANA],
      ['[C', ''],
    ]) {
      response.write(`: waiting\r\n\r\n${event({ content }).replaceAll('\n', '\r\n')}`);
      expect(await next()).toBe(shown);
    }
    response.end();
    expect(await next()).toBe('[C');
    await expect(next()).rejects.toMatchObject({ code: 'upstream_bad_reply' });
  });
});

test('a service key lists the models without naming a user', async () => {
  const data = [{ id: 'small', object: 'model', owned_by: 'local' }];
  upstream.script = answersJson({ object: 'list', data });
  const service = await org.keyFor({ service: true, name: 'chat' });
  expect((await openAiAs(service).models.list()).data).toEqual(data);
  expect(upstream.last.url).toBe('/v1/models');
  await expect(openAiAs(service, 'nowhere').models.list()).rejects.toMatchObject({ status: 404, code: 'not_found' });
});

test('no value has reached the LLM server, a log line or a metric', async () => {
  const seen = [...upstream.received.map(({ text }) => text), server.output.stderr, (await admin.get('/metrics')).text];
  expect(seen.filter((text) => /example\.(com|org|net)|Heron/.test(text))).toEqual([]);
});

describe('the stages of a conversation', () => {
  const stagesOf = (history, message) => admin.post('/api/workspaces/general/stages', { history, message });

  test('are what the LLM gets, and reach no LLM', async () => {
    await createSkill(admin, 'staged');
    const history = [user(`/staged ${ANA}`), assistant(`Ask ${BO}`)];
    const message = `/staged cy@example.com and ${BO}`;
    const got = await sent([...history, user(message)]);
    const requests = upstream.received.length;
    const { messages, invocation, masks } = await ok(stagesOf(history, message));
    expect([messages, invocation.context.content]).toEqual([got, got[2].content]);
    expect(invocation.maskedMessage).toBe('/staged [EMAIL_3] and [EMAIL_2]');
    expect([invocation.masks.length, masks.length, upstream.received.length]).toEqual([2, 3, requests]);
  });

  test('are refused for a message that is not plain text', async () => {
    expect((await stagesOf([user([{ type: 'text', text: 'Hi' }])], 'Hi')).status).toBe(400);
  });
});
