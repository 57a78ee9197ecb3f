import { expect, test } from 'vitest';
import listed from './markers.json' with { type: 'json' };
import { findMarkers } from './markers.js';

const found = (text) => findMarkers(text).map(({ marker, line }) => [marker.text, line]);
const wide = (text) => text.replace(/[!-~]/g, (ascii) => String.fromCharCode(ascii.charCodeAt(0) + 0xfee0));

test.each([
  ['as listed', (text) => text],
  ['in upper case', (text) => text.toUpperCase()],
  ['in lower case', (text) => text.toLowerCase()],
  ['in full width', wide],
  ['in half width', (text) => text.normalize('NFKC')],
  ['before a combining mark', (text) => `${text}\u0338`],
  ...['\u200b', '\u00ad', '\ufeff', '\u2060', '\u202e', '\ufe0f', '\u3164', '\u{e0041}', '\0'].map((pad) => [
    `padded with U+${pad.codePointAt(0).toString(16)}`,
    (text) => [...text].join(pad),
  ]),
])('finds every marker %s', (_, spell) => {
  for (const { marker, kind } of listed) {
    expect(findMarkers(`one\r\ntwo ${spell(marker)} end`), marker).toMatchObject([{ marker: { kind }, line: 2 }]);
  }
});

test.each([
  ['<𝐭𝐨𝐨𝐥_call>', '<tool_call>'],
  ['<|ﬆart|>', '<|start|>'],
  ['<invoke\n\u00a0 name="x">', '<invoke name='],
])('finds %j', (text, marker) => {
  expect(found(text)).toEqual([[marker, 1]]);
});

test('counts lines in the text as written', () => {
  expect(found(`${'\u200b'.repeat(50)}\n\n[INST]\n${'™'.repeat(50)}[INST] [INST]\n\n`)).toEqual([
    ['[INST]', 3],
    ['[INST]', 4],
  ]);
});

test('finds markers that overlap', () => {
  expect(found('[e~[INST]~b]').map(([marker]) => marker)).toEqual(['[e~[', '[INST]', ']~b]']);
});

test('leaves honest text alone', () => {
  expect(found('A tool_call, <tool>, < tool_call >, a[0], <b>, to=functions and [EMAIL_1]')).toEqual([]);
});

test('four markers are soft', () => {
  const soft = listed.filter(({ marker }) => findMarkers(marker)[0].marker.soft).map(({ marker }) => marker);
  expect(soft).toEqual(['<tools>', '</tools>', '[ARGS]', 'to=functions.']);
});
