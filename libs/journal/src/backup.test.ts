import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BackupDecoder, BackupEncoder, encodeGenesis, hashLine, parseGenesis } from './index.js';

const commit = (org, n) => JSON.stringify({ format: 1, org, n, prev: null, id: 'i', events: [] });
const RECORDS = [`${commit('a', 1)}\n{"salt":"s","template":"é\u2028😀"}\n`, `${commit('b', 1)}\n`];

function encode(values) {
  let text = '';
  const encoder = new BackupEncoder((piece) => (text += piece));
  encoder.start('j', '2026-01-01T00:00:00.000Z');
  for (const value of values) encoder.add(JSON.parse(value.split('\n')[0]).org, value);
  encoder.end();
  return text;
}

function decode(text, pieceLength = 1000) {
  const values = [];
  const decoder = new BackupDecoder((value) => values.push(value));
  for (let i = 0; i < text.length; i += pieceLength) decoder.push(text.slice(i, i + pieceLength));
  decoder.end();
  return values;
}

describe('the backup format', () => {
  const text = encode(RECORDS);

  it('is a first line, the records as they are, and the digest of both', () => {
    const start = `{"skillogBackup":1,"journalId":"j","time":"2026-01-01T00:00:00.000Z"}\n${RECORDS.join('')}`;
    expect(text).toBe(`${start}{"end":{"orgs":2,"records":2,"sha256":"${hashLine(start)}"}}\n`);
  });

  it('marks a load in the genesis', () => {
    const line = '{"format":1,"journalId":"j","partitions":3,"load":{"sha256":"d","records":0,"finished":true}}\n';
    expect(encodeGenesis('j', 3, { sha256: 'd', records: 0, finished: true })).toBe(line);
    expect(parseGenesis(line)).toEqual(JSON.parse(line));
  });

  it('gives back any record exactly, however the file is split or its lines end', () => {
    const odd = fc.constantFrom('', '\r', '{"salt":"x"}', '{"salt":1}\r', '{"end":{}}', commit('c', 9), ' ', 'x');
    const value = fc.array(odd, { maxLength: 4 }).map((lines) => [commit('a', 1), ...lines].join('\n'));
    const ending = fc.constantFrom('\n', '\r\n', '\n\n');
    fc.assert(
      fc.property(fc.array(value), fc.integer({ min: 1, max: 300 }), ending, (values, pieceLength, lineEnd) => {
        expect(decode(encode(values).replaceAll('\n', lineEnd), pieceLength)).toEqual(values);
      }),
    );
    expect(decode(text.trimEnd())).toEqual(RECORDS);
  });

  it('refuses a file that is cut, or changed, at any character', () => {
    for (let i = 0; i < text.length - 1; i++) {
      expect(() => decode(text.slice(0, i))).toThrow(i > text.indexOf('\n') ? /cut short/ : /./);
      expect(() => decode(`${text.slice(0, i)}${text[i] === '7' ? '8' : '7'}${text.slice(i + 1)}`)).toThrow();
    }
  });

  it.each([
    ['two backups in one file', text + text, /after its end/],
    ['an audit export', RECORDS[0], /audit export/],
    ['a later format', '{"skillogBackup":2}\n', /newer Skillog/],
    ['an empty file', '\n', /is empty/],
    ['any other file', 'SQLite format 3', /not a backup/],
  ])('names the cause for %s', (_, file, cause) => expect(() => decode(file)).toThrow(cause));
});
