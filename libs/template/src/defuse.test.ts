import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Compiler } from './compiler.js';
import { weightOf } from './envelope.js';
import { findMarkers, matchMarkers } from './markers.js';
import { normalize } from './normalize.js';
import listed from './markers.json' with { type: 'json' };

const compile = (template, values) =>
  new Compiler(template, new Set(Object.keys(values))).compile(new Map(Object.entries(values)));
const markersIn = (text) => [...matchMarkers(text, normalize(text))].map(({ marker }) => marker.text);
const far = 'Far from any value. '.repeat(20);

test.each([
  ['in a value', '{{a}}', '<tool_call>{}</tool_call>', '<·tool_call>{}<·/tool_call>'],
  ['inside JSON', '{{a}}', { k: ['[INST]'] }, '{"k":["[·INST]"]}'],
  ['in disguise', '{{a}}', '＜\u200bTool_Call＞', '＜·\u200bTool_Call＞'],
  ['that starts with a pair of surrogates', '{{a}}', '𝐭o=functions.', '𝐭·o=functions.'],
  ['that a value ends', '<tool_{{a}}', 'call>', '<·tool_call>'],
  ['that a value begins', '{{a}}_call>', '<tool', '<·tool_call>'],
  ['made of two values', '{{a}}{{a}}', 'ST][IN', 'ST][·INST][IN'],
  ['around an empty value', '<|im_{{a}}start|>', '', '<·|im_start|>'],
  ['around an absent value', '<|im_{{a}}start|>', undefined, '<·|im_start|>'],
  ['that overlaps one of the template', '{{a}}[INST]{{a}}', '~b][e~', '~b][·e~[INST]·~b][e~'],
])('defuses a marker %s', (_, template, a, expected) => {
  const { prompt, defused } = compile(far + template + far, { a });
  expect(prompt).toBe(far + expected + far);
  expect(defused).not.toEqual([]);
});

test('follows a marker through any length of padding', () => {
  const pad = '\u{e0041}\u200b'.repeat(1000);
  const { prompt } = compile(`${far}[I${pad}{{a}}${pad}T]${far}`, { a: 'NS' });
  expect(prompt).toBe(`${far}[·I${pad}NS${pad}T]${far}`);
});

test("keeps the template's own markers", () => {
  expect(compile('[INST]{{a}}[/INST]{{a}}<tools>', { a: '' })).toMatchObject({
    prompt: '[INST][/INST]<tools>',
    defused: [],
  });
});

test('reports each marker once', () => {
  const { defused } = compile('{{a}} {{a}}', { a: '[INST][inst]<tool_call>' });
  expect(defused.map(({ text }) => text)).toEqual(['[INST]', '<tool_call>']);
});

test('defuses every marker, wherever the edge of a value cuts it', () => {
  for (const { marker } of listed) {
    for (let cut = 1; cut < marker.length; cut++) {
      const [head, tail] = [marker.slice(0, cut), marker.slice(cut)];
      expect(findMarkers(compile(`${far}${head}{{a}}${far}`, { a: tail }).prompt), marker).toEqual([]);
      expect(findMarkers(compile(`${far}{{a}}${tail}${far}`, { a: head }).prompt), marker).toEqual([]);
    }
  }
});

test("leaves exactly the template's own markers, and loses no character", () => {
  const fragment = fc.oneof(
    fc.constantFrom(...listed.map(({ marker }) => marker)),
    fc.constantFrom('<', '>', '[', ']', '~b]', '[e~', 'INST]', '<SYS>', '\u200b', '＜', '™', '😀', far),
  );
  const textWithEdges = fc.tuple(fc.string({ unit: fragment }), fc.array(fc.nat()));
  fc.assert(
    fc.property(textWithEdges, ([text, edges]) => {
      const cuts = [0, ...edges.map((edge) => edge % (text.length + 1)).sort((a, b) => a - b)];
      const pieces = cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
      const template = pieces.map((piece, index) => (index % 2 === 0 ? piece : `{{${index}}}`)).join('');

      const { prompt, weight } = compile(template, { ...pieces });
      expect(markersIn(prompt)).toEqual(pieces.filter((_, index) => index % 2 === 0).flatMap(markersIn));
      expect(prompt.replaceAll('·', '')).toBe(text);
      expect(weight).toBe(weightOf(prompt));
    }),
    { numRuns: 1000 },
  );
});
