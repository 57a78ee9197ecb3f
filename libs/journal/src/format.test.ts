import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Chain, CommitDraft, encodeGenesis, parseGenesis, parseRecord, partitionOf } from './index.js';

const sha256 = (text) => createHash('sha256').update(text, 'utf8').digest('hex');
const NOW = '2026-01-02T03:04:05.678Z';
const signed = { commandId: 'cmd', actor: 'ana', via: 'key:k' };

function recordOf(events, head = new Chain().head, now = NOW) {
  const draft = new CommitDraft('acme', head, 'id', now);
  draft.add(draft.place(events, () => 'salt'));
  return draft.encode();
}

describe('format 1', () => {
  it('is written byte for byte as documented', () => {
    const body = '{"salt":"salt","template":"città\\n"}';
    expect(recordOf([{ type: 'T', ...signed, data: { a: 1 }, text: { template: 'città\n' } }])).toBe(
      `{"format":1,"org":"acme","n":1,"prev":null,"id":"id","events":[{"seq":1,"type":"T","time":"${NOW}",` +
        `"commandId":"cmd","actor":"ana","via":"key:k","data":{"a":1},"body":"${sha256(body)}"}]}\n${body}\n`,
    );
    expect(encodeGenesis('j', 3)).toBe('{"format":1,"journalId":"j","partitions":3}\n');
  });

  it('hashes the exact bytes of the commit line, and ignores fields that it does not know', () => {
    const line = '{ "later": true, "format":1,"org":"acme","n":1,"prev":null,"id":"x","events":[] }';
    expect(parseRecord(`${line}\n`)).toMatchObject({ hash: sha256(line), commit: { n: 1 } });
    expect(parseGenesis('{"format":1,"journalId":"j","partitions":3,"later":1}\n')?.journalId).toBe('j');
  });

  it('carries any text through a trip as UTF-8', () => {
    const template = 'a\r\n\u2028\u0000\ud800😀';
    const stored = Buffer.from(recordOf([{ type: 'T', ...signed, data: {}, text: { template } }])).toString();
    const { commit, bodies } = parseRecord(stored);
    expect(JSON.parse(bodies.get(commit.events[0].body)).template).toBe(template);
  });

  it('dates a commit by the clock alone', () => {
    const head = { n: 4, hash: 'h', seq: 9 };
    const { commit } = parseRecord(recordOf([{ type: 'T', ...signed, data: {} }], head, '2020-01-01T00:00:00.000Z'));
    expect(commit).toMatchObject({ n: 5, prev: 'h', events: [{ seq: 10, time: '2020-01-01T00:00:00.000Z' }] });
  });

  it('places orgs by FNV-1a', () => {
    // The published test vectors of the 32-bit hash.
    expect(['', 'a', 'foobar'].map((org) => partitionOf(org, 2 ** 32))).toEqual([0x811c9dc5, 0xe40c292c, 0xbf9cf968]);
  });

  it.each([
    null,
    '',
    'garbage',
    '[]',
    'null',
    encodeGenesis('j', 1),
    '{"format":1,"org":"o","n":0,"prev":null,"id":"x","events":[]}',
    '{"format":1,"org":"o","n":1,"prev":null,"id":"x","events":[null]}',
    '{"format":1,"org":"o","n":1,"prev":null,"id":"x","events":[{"seq":1}]}',
  ])('takes %j for no commit', (value) => {
    expect(parseRecord(value)).toBeUndefined();
  });
});
