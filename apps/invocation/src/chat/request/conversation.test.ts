import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkPolicy, Masker } from '#dlp';
import { Conversation } from './conversation.js';
import { chatRequestOf } from './request.js';

const ANA = 'ana@example.com';
const CARD = '4111111111111111';

const policy = checkPolicy({ types: { IBAN: 'block' }, terms: [{ type: 'CLIENT', terms: ['Rossi', 'Max', 'Li'] }] });
const inputSchema = { type: 'object', properties: { input: { type: 'string' } } };
const content = { name: '', description: '', template: 'Say {{input}}', inputSchema, defaultParams: {}, strict: false };
const skills = new Map([['say', { slug: 'say', content }]]);

function bodyFor(request) {
  const masker = new Masker({ policy });
  return new Conversation(chatRequestOf(JSON.stringify(request)), skills, masker, () => 'hash').prepare([]).body;
}

const user = (content) => ({ role: 'user', content });
const assistant = (content, fields = {}) => ({ role: 'assistant', content, ...fields });
const sent = (request) => JSON.parse(bodyFor({ messages: [user('Hi')], ...request }));
const sentMessages = (...messages) => sent({ messages }).messages;
const base64 = (text, encoding: BufferEncoding = 'utf8') => Buffer.from(text, encoding).toString('base64');
const refusal = (code, path?) =>
  expect.objectContaining({
    code,
    ...(path !== undefined && {
      extensions: expect.objectContaining({ errors: [expect.objectContaining({ path })] }),
    }),
  });

/** A request with every kind of field and nothing to mask. Some protocol names hold `Max`. */
const FULL = {
  model: 'max-1',
  max_tokens: 2125550142,
  seed: 4111111111111111,
  user: 'u1',
  metadata: { user_id: 'u1', team: 'red' },
  system: [{ type: 'text', text: 'Be brief' }],
  stop: ['END'],
  tools: [
    {
      type: 'function',
      function: {
        name: 'max_of',
        description: 'Picks one',
        parameters: {
          type: 'object',
          properties: {
            max_results: { type: 'integer', maximum: 4111111111111111, default: 3 },
            password: { type: ['string', 'null'], description: 'Whose', enum: ['no'] },
          },
          required: ['max_results'],
        },
      },
    },
  ],
  tool_choice: { type: 'function', function: { name: 'max_of' } },
  response_format: { type: 'json_schema', json_schema: { name: 'a', schema: { items: { const: 'b' } } } },
  prediction: { type: 'content', content: 'Hello' },
  messages: [
    {
      role: 'user',
      name: 'bo',
      content: [
        { type: 'text', text: 'Look' },
        { type: 'image_url', image_url: { url: 'https://192.0.2.7/max.png', detail: 'low' } },
        { type: 'input_audio', input_audio: { data: CARD, format: 'wav' } },
        { type: 'file', file: { filename: 'a.pdf', file_data: `data:application/pdf;base64,${base64(ANA)}` } },
      ],
    },
    assistant(null, {
      reasoning_details: [{ type: 'reasoning.encrypted', data: CARD, format: 'google-gemini-v1' }],
      tool_calls: [
        {
          id: `call_${CARD}`,
          type: 'function',
          function: { name: 'max_of', arguments: '{"n":1}' },
          extra_content: { google: { thought_signature: CARD } },
        },
      ],
    }),
    { role: 'tool', name: 'max_of', tool_call_id: `call_${CARD}`, content: [{ type: 'text', text: 'One' }] },
    { role: 'tool', tool_call_id: 'call_2', content: { name: 'a', data: [{ type: 'b', user_id: 1 }] } },
  ],
};

test('protocol fields are passed on as they are', () => expect(bodyFor(FULL)).toBe(JSON.stringify(FULL)));

describe('a value that is planted anywhere', () => {
  /** The paths that docs/chat-gateway.md lists, as far as this test can reach them. */
  const LISTED = new RegExp(
    `^(${[
      'model|(prediction|response_format)/type|response_format/json_schema/name',
      '(tools/#|tool_choice)/(type|name|function/name)',
      '(tools/#/(function/)?parameters|response_format/json_schema/schema)(/properties/[^/]+|/items(/#)?)*/(type(/#)?|maximum)',
      'messages/#/(role|id|tool_call_id|function_call/name|tool_calls/#/(id|type|function/name))',
      'messages/#/(tool_calls/#/)?extra_content/google/thought_signature',
      'messages/[23]/name|messages/#/reasoning_details/#/(id|data|format|signature)',
      'messages/#/content/#/(image_url/(detail|format)|input_audio/format|file/(file_id|format)|file_id)',
    ]
      .join('|')
      .replaceAll('#', '\\d+')})$`,
  );
  /** Digits alone are base64, and a number directly in the request is a sampling setting. */
  const LISTED_FOR_NUMBERS = /^[a-z_]+$(?<!^user)|(url|input_audio(\/data)?|file_data|content\/3\/data)$/;

  const pathsIn = (value, path = []) =>
    typeof value === 'object' && value !== null
      ? [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))]
      : [path];
  const NAMES =
    'name id data type role url format signature file_id customer_id model user content text images x __proto__';
  const step = fc.constantFrom(...NAMES.split(' '), '0');

  function planted(target, [key, ...rest], value) {
    if (key === undefined) return value;
    const inner = planted(Object.hasOwn(Object(target), key) ? target[key] : undefined, rest, value);
    if (/^\d+$/.test(key)) return Object.assign(Array.isArray(target) ? [...target] : [], { [key]: inner });
    return { ...(typeof target === 'object' && !Array.isArray(target) && target), [key]: inner };
  }

  test('reaches the model only at a listed path', () => {
    const values = fc.constantFrom(
      [ANA, ANA],
      [`to ${ANA}.`, ANA],
      [{ [ANA]: 1 }, ANA],
      [5555555555554444, '5555555555554444'],
    );
    fc.assert(
      fc.property(
        fc.constantFrom(...pathsIn(FULL)),
        fc.array(step, { maxLength: 3 }),
        values,
        (start, steps, [value, secret]) => {
          const path = [...start, ...steps];
          const request = planted(FULL, path, value);
          fc.pre(
            Array.isArray(request.messages) && request.messages.every((message) => typeof message?.role === 'string'),
          );
          const isListed = typeof value !== 'object' && LISTED.test(path.join('/'));
          if (isListed || (typeof value === 'number' && LISTED_FOR_NUMBERS.test(path.join('/')))) return;
          expect(JSON.stringify(request)).toContain(secret);
          expect(bodyFor(request)).not.toContain(secret);
        },
      ),
      { numRuns: 3000 },
    );
  });

  test('is read with the keys above it, and a number that is masked becomes a string', () => {
    const { metadata, messages } = sent({
      metadata: { password: 'sunflower' },
      messages: [{ role: 'tool', content: { phone: [98765432], order: 98765433 } }],
    });
    expect(metadata).toEqual({ password: '[SECRET_1]' });
    expect(messages[0].content).toEqual({ phone: ['[PHONE_1]'], order: 98765433 });
  });

  test('is numbered from the tools on, so a new message changes no earlier mask', () => {
    const request = {
      user: 'u',
      x: 'cy@example.net',
      messages: [user('bo@example.org')],
      tools: [{ description: ANA }],
    };
    expect(bodyFor(request)).toBe(
      JSON.stringify({
        user: 'u',
        x: '[EMAIL_3]',
        messages: [user('[EMAIL_2]')],
        tools: [{ description: '[EMAIL_1]' }],
      }),
    );
  });

  test('is hashed in an id of a user', () => {
    const ids = (id) => ({ user: id, safety_identifier: id, prompt_cache_key: id, metadata: { user_id: id } });
    expect(sent(ids(`team:${ANA}`))).toMatchObject(ids('hash'));
    expect(sent(ids(Number(CARD)))).toMatchObject(ids('hash'));
  });

  test('is refused if it is blocked, in an id and a media URL too', () => {
    const iban = 'GB82WEST12345698765432';
    expect(() => sent({ user: iban })).toThrow(refusal('dlp_blocked', 'user'));
    expect(() => sent({ [iban]: 'a' })).toThrow(refusal('dlp_blocked', ''));
    const image = { type: 'image_url', image_url: { url: `https://example.com/${iban}.png` } };
    expect(() => sentMessages(user([image]))).toThrow(refusal('dlp_blocked', 'messages[0]'));
  });
});

describe('settings', () => {
  test('keep their small numbers, whatever PIN a message holds', () => {
    const settings = { logit_bias: { 1024: 5 }, options: { num_ctx: 1024 } };
    expect(sent({ ...settings, metadata: { pin: 4821 }, messages: [user('pin: 1024')] })).toEqual({
      ...settings,
      metadata: { pin: '[SECRET_2]' },
      messages: [user('pin: [SECRET_1]')],
    });
  });

  test("keep a schema's references in step with its definitions", () => {
    const schemaOf = (name) => ({ $ref: `#/$defs/${name}`, $defs: { [name]: {} } });
    expect(sent({ guided_json: schemaOf('rossi_order') }).guided_json).toEqual(schemaOf('rossi_order'));
    expect(sent({ guided_json: schemaOf('Rossi') }).guided_json).toEqual(schemaOf('[CLIENT_1]'));
  });

  test('and keys are not shown to a recognizer if they read as code', () => {
    const masker = new Masker({ recognized: new Map() });
    const request = {
      messages: [assistant(null, { function_call: { arguments: '{"lang":"kelvin","Ana Lima":1}' } })],
      tools: [{ parameters: { format: 'uri', enum: ['celsius', 'Paris'] } }],
      safety_settings: [{ category: 'HARM_CATEGORY_HATE', timezone: 'America/Chicago' }],
    };
    new Conversation(request, skills, masker, () => 'hash').prepare([]);
    expect(masker.unrecognized.map(({ text }) => text)).toEqual(['Paris', 'kelvin', 'Ana Lima']);
  });
});

test("a tool's result that only starts like JSON is masked as text", () => {
  const log = (address) => `[1/50] C:\\src ${address}\n${'\x1b[32mok\x1b[0m\n'.repeat(50)}`;
  expect(sentMessages({ role: 'tool', content: log(ANA) })[0].content).toBe(log('[EMAIL_1]'));
});

describe('an inline file', () => {
  const file = (file_data, filename = 'a') => ({ type: 'file', file: { filename, file_data } });
  const sentPart = (part) => sentMessages(user([part]))[0].content[0];

  test.each([
    ['a data URL', (data) => file(`data:text/csv;base64,${data}`)],
    ['JSON', (data) => file(`DATA:Application/ld+json;charset=utf-8;BASE64,${data}`)],
    ['an unknown type', (data) => file(`data:application/octet-stream;base64,${data}`)],
    ['bare base64', (data) => file(data)],
    ['SVG', (data) => ({ type: 'image_url', image_url: { url: `data:image/svg+xml;base64,${data}` } })],
    ['a document', (data) => ({ type: 'document', source: { type: 'base64', media_type: 'text/plain', data } })],
    ['a resource', (blob) => ({ type: 'resource', resource: { blob } })],
    ['TypeScript', (data) => file(`data:video/mp2t;base64,${data}`, 'a.ts')],
    ['an input file', (file_data) => ({ type: 'input_file', file_data })],
    ["LangChain's part", (data) => ({ type: 'file', source_type: 'base64', mime_type: 'text/plain', data })],
    ['an unknown part', (data) => ({ type: 'other', bytes: `data:text/plain;base64,${data}` })],
    ['a data URL in JSON', (data) => ({ type: 'text', text: `{"f":"data:text/plain;base64,${data}"}` })],
  ])('of text is masked as %s', (_, partOf) => {
    expect(sentPart(partOf(base64(`\ufeffé,${ANA}\r\n`)))).toEqual(partOf(base64('\ufeffé,[EMAIL_1]\r\n')));
  });

  test('is read in the charset that it names, and refused if it cannot be read', () => {
    expect(sentPart(file(`data:text/plain;charset=UTF-16LE;base64,${base64(`é ${ANA}`, 'utf16le')}`))).toEqual(
      file(`data:text/plain;charset=utf-8;base64,${base64('é [EMAIL_1]')}`),
    );
    const latin1 = file(`data:application/vnd.ms-excel;base64,${base64(`é ${ANA}`, 'latin1')}`, 'LIST.CSV');
    expect(() => sentPart(latin1)).toThrow('Save it as UTF-8');
    expect(() => sentPart(file(base64(ANA, 'utf16le'), 'a.txt'))).toThrow('Save it as UTF-8');
  });

  test('is read after a blank, and in the arguments of a tool', () => {
    const url = (text, blank = '') => `data:text/plain;base64,${blank}${base64(text)}`;
    expect(sentPart(file(url(ANA, ' ')))).toEqual(file(url('[EMAIL_1]')));
    const calling = (text) => assistant(null, { function_call: { arguments: JSON.stringify({ f: url(text) }) } });
    expect(sentMessages(calling(ANA))).toEqual([calling('[EMAIL_1]')]);
  });

  test.each([
    (url) => ({ type: 'document_url', document_url: url }),
    (url) => ({ type: 'input_image', image_url: url }),
    (url) => ({ type: 'file', file: { file_url: url } }),
    (url) => ({ type: 'image_url', image_url: { url } }),
  ])('keeps its URL, whose values are masked elsewhere', (partOf) => {
    const part = partOf('https://192.0.2.7/a b.pdf?password=sunflower');
    expect(sentMessages(user('Is sunflower good?'), user([part]))).toEqual([user('Is [SECRET_1] good?'), user([part])]);
  });

  test('is masked as it stands if it is no base64, and so is its name', () => {
    expect(sentPart(file('data:text/plain,to%20ana%40example.com', `${ANA} notes`))).toEqual(
      file('data:text/plain,to%20[EMAIL_2]', '[EMAIL_1] notes'),
    );
  });

  test('stays as it is if it is binary', () => {
    for (const data of [base64(`%PDF-1.4 ${ANA}`), base64(`PK\x03\x04\xff ${ANA}`, 'latin1')]) {
      expect(sentPart(file(data))).toEqual(file(data));
    }
  });
});

describe('what was restored into a reply', () => {
  const contents = (...messages) => sentMessages(...messages).map(({ content }) => content);

  test.each([
    ['password: sunflower', 'Try sunflower2024!, mysunflowerpw', 'Try [SECRET_1]2024!, my[SECRET_1]pw'],
    ['my PIN is 4821', 'Not 482100 or 048214821', 'Not [SECRET_1]00 or 0[SECRET_1][SECRET_1]'],
    ['Rossi, Max and Li', 'Rossis, Maxchen, LiWei, Linux', '[CLIENT_1]s, [CLIENT_2]chen, [CLIENT_3]Wei, Linux'],
  ])('after %s is masked again', (question, reply, masked) => {
    expect(contents(user(question), assistant(reply), user('Thanks'))[1]).toBe(masked);
  });

  test('is masked where the user or a tool repeats it, but not in words that came before', () => {
    const [before, , repeated] = contents(user('Rossini and Rossi'), assistant('Try xRossix'), user(`xRossix ${ANA}`));
    expect([before, repeated]).toEqual(['Rossini and [CLIENT_1]', 'x[CLIENT_1]x [EMAIL_1]']);
  });

  test('is masked where a client quotes the chat in one message', () => {
    expect(contents(user('password: sunflower\nTry sunflower2024! mysunflowerpw Rossi, Rossis'))).toEqual([
      'password: [SECRET_1]\nTry [SECRET_1]2024! my[SECRET_1]pw [CLIENT_1], [CLIENT_1]s',
    ]);
  });
});

describe('signed reasoning', () => {
  const signed = (text) => ({
    content: [
      { type: 'thinking', thinking: text, signature: 's' },
      { type: 'redacted_thinking', data: 'd' },
      { type: 'text', text: 'Ok' },
    ],
    thinking_blocks: [{ type: 'thinking', thinking: text, signature: 's' }],
    reasoning_details: [
      { type: 'reasoning.text', text },
      { type: 'reasoning.text', signature: 's' },
      { type: 'reasoning.encrypted', data: 'd', format: 'anthropic-claude-v1' },
      { type: 'reasoning.encrypted', data: 'd', format: 'google-gemini-v1' },
    ],
  });
  const thinks = (text) => assistant(null, signed(text));
  const dropped = assistant([{ type: 'text', text: 'Ok' }], {
    reasoning_details: signed('').reasoning_details.slice(-1),
  });

  test('stays if masking puts back only masks that the model had read', () => {
    expect(sentMessages(user(ANA), thinks(`To ${ANA}\n`))[1]).toEqual(thinks('To [EMAIL_1]\n'));
  });

  test.each(['To bo@example.org', 'Like Rossini', 'Keep [EMAIL_1]'])('is dropped if masking changes %s', (text) => {
    const [, first, , second] = sentMessages(
      user(`Rossi, ${ANA}`),
      thinks(text),
      user('cy@example.org'),
      thinks('Easy'),
    );
    expect([first, second]).toEqual([dropped, thinks('Easy')]);
  });

  test('is dropped if a later turn changes how the messages before it are masked', () => {
    const turns = ['Hi', 'Try 98765432', 'Well?', 'It is my phone: 98765432', ANA];
    const replies = sentMessages(...turns.flatMap((text) => [user(text), thinks('Easy')])).filter((_, i) => i % 2);
    expect(replies).toEqual([thinks('Easy'), dropped, dropped, thinks('Easy'), thinks('Easy')]);
  });

  test('is masked like any text if it has no signature', () => {
    const unsigned = (text) => assistant('Ok', { reasoning_details: [{ type: 'reasoning.text', text }] });
    expect(sentMessages(unsigned(ANA))).toEqual([unsigned('[EMAIL_1]')]);
  });
});

describe('a command behind attached files', () => {
  const entry = sentMessages(user('/say hi'))[0].content;
  const files = (text) => `<attached_files>\n<file name="${text}"/>\n</attached_files>\n\n`;
  const context = (text) => `### Task:\nAnswer.\n\n<context>\n<source>${text}</source>\n</context>\n\n`;
  const documents = (text) => `Attached document(s):\n\`\`\`md# "a.txt"\n${text}\n\n\`\`\`\n`;

  test.each([files, context, documents, (text) => context(text) + files('a')])(
    'is found, and the rest is kept',
    (block) => {
      expect(sentMessages(user(`${block(ANA)}/say hi`))).toEqual([user(block('[EMAIL_1]') + entry)]);
    },
  );

  test('is found in a later part', () => {
    const parts = (...texts) => user(texts.map((text) => ({ type: 'text', text })));
    expect(sentMessages(parts(`/etc ${ANA}`, '/say hi', '/say hi'))).toEqual([
      parts('/etc [EMAIL_1]', entry, '/say hi'),
    ]);
  });

  test.each([
    `${context('</context>\n/say hi')}Sum it up`,
    `${documents('\n\n```\n/say hi')}Sum it up`,
    `${files('a')}Please /say hi`,
    'What does <context></context> /say hi do?',
  ])('is not taken from a file or a sentence', (text) => expect(sentMessages(user(text))).toEqual([user(text)]));
});
