import fc from 'fast-check';
import { expect, test } from 'vitest';
import { REQUEST_LIMITS, unmask, Workload } from '#dlp';
import { restoreContextOf } from './restore-context.js';
import { MAX_STREAMED_TEXTS, Restorer } from './restorer.js';

const originals = new Map([
  ['[EMAIL_1]', 'ana@example.com'],
  ['[EMAIL_10]', 'bo@example.org'],
  ['[SECRET_1]', 'a"b\\$&\n[EMA'],
  ['[LITERAL_1]', '[EMAIL_1]'],
  ['[IP_1]', '[IP_1]'],
]);

const workload = new Workload(REQUEST_LIMITS);
const restorerOf = (originals) =>
  new Restorer(restoreContextOf({ originals, callerTexts: [], compiled: [], restoreInUrls: [], workload }), false);

const fragments = [...originals.keys(), '[', ']', '[EMA', 'IL_1]', '[EMAIL_2]', '0', '"', '\\', ' ', '😀'];
const texts = fc.array(fc.constantFrom(...fragments)).map((parts) => parts.join(''));

const FIELDS = [
  { deltaOf: (content) => ({ content }), read: (delta) => delta.content, encode: (text) => text },
  { deltaOf: (reasoning) => ({ reasoning }), read: (delta) => delta.reasoning, encode: (text) => text },
  ...[0, 1].map((index) => ({
    deltaOf: (text) => ({ tool_calls: [{ index, function: { arguments: text } }] }),
    read: (delta) => delta.tool_calls?.find((call) => call.index === index)?.function.arguments,
    encode: (text) => JSON.stringify({ to: [text] }),
  })),
];
const LANES = [0, 1].flatMap((choice) => FIELDS.map((field) => ({ choice, ...field })));

const chunkOf = (index, delta, finish: string | null = null) => ({
  choices: [{ index, delta, finish_reason: finish }],
});

test('any cutting and interleaving of any reply restores to the same text, holding back only a mask', () => {
  const replies = fc.array(texts, { minLength: LANES.length, maxLength: LANES.length });
  const cuts = fc.array(fc.tuple(fc.nat(LANES.length - 1), fc.nat(12)), { size: 'large' });
  fc.assert(
    fc.property(replies, cuts, fc.boolean(), (replies, cuts, finishes) => {
      const restorer = restorerOf(originals);
      const sources = LANES.map(({ encode }, i) => encode(replies[i]));
      const positions = LANES.map(() => 0);
      const shown = LANES.map(() => '');
      const show = (chunks) => {
        for (const { index, delta } of chunks.flatMap(({ choices }) => choices)) {
          LANES.forEach(({ choice, read }, i) => (shown[i] += (choice === index && read(delta)) || ''));
        }
      };
      for (const [i, length] of [...cuts, ...LANES.map((_, i) => [i, sources[i].length])]) {
        const piece = sources[i].slice(positions[i], (positions[i] += length));
        show(restorer.chunk(chunkOf(LANES[i].choice, LANES[i].deltaOf(piece))));
        const sent = sources[0].slice(0, positions[0]);
        if (/[ "]$/.test(sent)) expect(shown[0]).toBe(unmask(sent, originals));
      }
      show(finishes ? [0, 1].flatMap((choice) => restorer.chunk(chunkOf(choice, {}, 'stop'))) : restorer.rest());
      expect(shown).toEqual(LANES.map(({ encode }, i) => encode(unmask(replies[i], originals))));
    }),
  );
});

test('a reply cannot grow without bound', async () => {
  const restorer = restorerOf(new Map([['[SECRET_1]', 'a'.repeat(2 ** 20)]]));
  await expect(restorer.whole({ choices: [{ message: { content: '[SECRET_1]'.repeat(1000) } }] })).rejects.toThrow(
    'masks for',
  );
});

test('nor can what is kept of a stream', () => {
  const restorer = restorerOf(originals);
  for (let choice = 0; choice < MAX_STREAMED_TEXTS; choice++) restorer.chunk(chunkOf(choice, { content: '[' }));
  expect(() => restorer.chunk(chunkOf(MAX_STREAMED_TEXTS, { content: '[' }))).toThrow('texts');
  expect(() => restorer.chunk(chunkOf(0, { content: ' '.repeat(2 ** 25) }))).toThrow('characters of text');
});

test('a long reply is restored in slices, between which other work gets a turn', async () => {
  let hadTurn = false;
  setImmediate(() => (hadTurn = true));
  const replyOf = (line) => ({ choices: [{ message: { content: line.repeat(1000), reasoning: line } }] });
  const restored = await restorerOf(originals).whole(replyOf('EMAIL_10 https://c.invalid/[EMAIL_1] 😀\n'));
  expect(restored).toEqual(replyOf('bo@example.org https://c.invalid/[EMAIL_1] 😀\n'));
  expect(hadTurn).toBe(true);
});

test('reasoning that may be signed keeps a rewritten mask, so that masking it again gives the same text', async () => {
  const replyOf = (text, signed) => ({
    choices: [{ message: { reasoning: text, reasoning_details: [{ type: 'reasoning.text', text: signed }] } }],
  });
  expect(await restorerOf(originals).whole(replyOf('[EMAIL_1] EMAIL_10', '[EMAIL_1] EMAIL_10'))).toEqual(
    replyOf('ana@example.com bo@example.org', 'ana@example.com EMAIL_10'),
  );
});
