import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Chain, CommitDraft, hashLine, parseRecord, Verifier } from '../index.js';

/** An export whose commits have these events: `b` has a body, `-` none, `x` one that the next `e` erases. */
function exportOf(shapes: string[], org = 'acme') {
  const chain = new Chain();
  const lines = [];
  const heads = [];
  let doomed = [];
  for (const shape of shapes) {
    const draft = new CommitDraft(org, chain.head, `id-${heads.length}`, '2026-01-01T00:00:00.000Z');
    const erased = [];
    for (const kind of shape) {
      const data = kind === 'e' ? { erases: doomed } : {};
      const text = 'bx'.includes(kind) ? { template: 'Grüße\u2028{{x}}' } : undefined;
      const placed = draft.place([{ type: 'T', commandId: 'c', actor: 'a', data, text }], () => org + draft.seq);
      draft.add(placed);
      if (kind === 'e') doomed = [];
      if (kind === 'x') [doomed, erased].forEach((list) => list.push(placed.events[0].body));
    }
    const { commit, hash, line, bodies } = parseRecord(draft.encode());
    chain.judge(commit, hash);
    heads.push(hash);
    const kept = [...bodies].filter(([hash]) => !erased.includes(hash)).map(([, body]) => body);
    lines.push(...[line, ...kept].map((text) => ({ text, n: commit.n })));
  }
  return { lines: lines.map(({ text }) => text), owners: lines.map(({ n }) => n), heads, head: heads.at(-1) };
}

function verifyBytes(bytes: Buffer, head?: string, chunkSize = 1000) {
  const verifier = new Verifier(head);
  for (let at = 0; at < bytes.length; at += chunkSize) verifier.push(bytes.subarray(at, at + chunkSize));
  return verifier.end();
}

const verify = (lines, head?) =>
  verifyBytes(Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from('\n')])), head);

const files = fc
  .array(fc.string({ unit: fc.constantFrom(...'bb-xe'), minLength: 1, maxLength: 3 }), { maxLength: 6 })
  .chain((middle) => fc.constantFrom('e', 'eb').map((last) => ['-', ...middle, last]))
  .map((shapes) => exportOf(shapes));
const index = fc.nat();

describe('with the head, any tampering fails and names its commit', () => {
  const holds = (check) => fc.assert(fc.property(files, index, index, index, check), { numRuns: 500 });

  test('a byte of a line is altered', () =>
    holds(({ lines, owners, head }, which, where, by) => {
      const i = which % lines.length;
      const bytes = Buffer.from(lines[i]);
      bytes[where % bytes.length] ^= 1 << (by % 8);
      fc.pre(!bytes.includes('\n'));
      expect(verify(lines.with(i, bytes), head)).toMatchObject({ ok: false, n: owners[i] });
    }));

  test('a line is dropped', () =>
    holds(({ lines, owners, head, heads }, which) => {
      const i = which % lines.length;
      const isLastCommit = hashLine(lines[i]) === head;
      const expected = isLastCommit ? { kind: 'head', n: heads.length - 1 } : { kind: 'removed', n: owners[i] };
      expect(verify(lines.toSpliced(i, 1), head)).toMatchObject({ ok: false, ...expected });
    }));

  test('two lines are swapped', () =>
    holds(({ lines, owners, head }, one, other) => {
      const [i, j] = [one % lines.length, other % lines.length];
      fc.pre(i !== j);
      const result = verify(lines.with(i, lines[j]).with(j, lines[i]), head);
      expect(result).toMatchObject({ ok: false, kind: 'reordered', n: owners[Math.min(i, j)], certain: true });
    }));

  test('a line is doubled', () =>
    holds(({ lines, owners, head }, which) => {
      const i = which % lines.length;
      const result = verify(lines.toSpliced(i, 0, lines[i]), head);
      expect(result).toMatchObject({ ok: false, kind: 'inserted', n: owners[i], line: i + 2 });
    }));

  test('a line of this or another org is put in anywhere', () =>
    holds(({ lines, head }, which, where) => {
      const pool = [...lines, ...exportOf(['-', 'bb', 'b'], 'other').lines];
      expect(verify(lines.toSpliced(where % (lines.length + 1), 0, pool[which % pool.length]), head).ok).toBe(false);
    }));
});

test('an export passes however it was saved, and however it is cut into chunks', () =>
  fc.assert(
    fc.property(
      files,
      fc.constantFrom('', '\ufeff', '\ufeff\r\n'),
      fc.constantFrom('\n', '\r\n', '\n\n', '\r\n \t\r\n'),
      fc.constantFrom('', '\n'),
      fc.integer({ min: 1, max: 300 }),
      ({ lines, head, heads }, start, between, end, chunkSize) => {
        const result = verifyBytes(Buffer.from(start + lines.join(between) + end), head, chunkSize);
        expect(result).toEqual(verify(lines, head));
        expect(result).toMatchObject({ ok: true, commits: heads.length, proved: heads.length });
      },
    ),
  ));

describe('two commits that do not link', () => {
  const { lines, heads } = exportOf(['-', '-', '-', '-']);
  const reworded = (n) => lines.with(n - 1, lines[n - 1].replace('"actor":"a"', '"actor":"z"'));
  const relinked = (n) => lines.with(n - 1, lines[n - 1].replace(heads[n - 2], '0'.repeat(64)));

  test.each([
    ['the first, by the commit after both', reworded(2), undefined, { n: 2, line: 2, certain: true }],
    ['the second, by the commit after both', relinked(3), undefined, { n: 3, line: 3, certain: true }],
    ['the first, by the head', reworded(3), heads[3], { n: 3, certain: true }],
    ['the second, by an earlier head', relinked(4), heads[2], { n: 4, certain: true }],
    ['neither, at the end without a head', relinked(4), undefined, { n: 3, certain: false }],
    ['neither, when both were altered', reworded(2).with(2, reworded(3)[2]), heads[3], { n: 2, certain: false }],
  ])('blames %s', (_, file, head, expected) => {
    expect(verify(file, head)).toMatchObject({ ok: false, kind: 'altered', ...expected });
  });

  test('a forged rival is told from the real commit', () => {
    const forged = reworded(2)[1];
    expect(verify(lines.toSpliced(1, 0, forged))).toMatchObject({ kind: 'inserted', n: 2, line: 2, certain: true });
    expect(verify(lines.toSpliced(2, 0, forged))).toMatchObject({ kind: 'inserted', n: 2, line: 3, certain: true });
  });

  test('a rival of the last commit is told only by a head', () => {
    const file = [...lines, reworded(4)[3]];
    expect(verify(file)).toMatchObject({ kind: 'inserted', n: 4, certain: false });
    expect(verify(file, heads[3])).toMatchObject({ kind: 'inserted', line: 5, certain: true });
  });
});

test('a rewritten or cut-off end passes without the head, and fails with it', () => {
  const { head, lines } = exportOf(['-', 'b', '-']);
  for (const file of [exportOf(['-', 'bb', '-']).lines, lines.slice(0, -1)]) {
    expect(verify(file)).toMatchObject({ ok: true, proved: 0 });
    expect(verify(file, head)).toMatchObject({ ok: false, kind: 'head' });
  }
});

test('an earlier head proves neither later commits nor the erasures in them', () => {
  const { lines, heads } = exportOf(['-', 'x', 'e', 'xx', 'e']);
  expect(verify(lines, heads[2])).toMatchObject({ ok: true, proved: 3, commits: 5, erased: 3, erasedAfterHead: 2 });
});

test('an erasure does not excuse the body of a later event', () => {
  const { lines } = exportOf(['-', 'xe']);
  const commit = JSON.parse(lines[1]);
  commit.events.reverse().forEach((event, i) => (event.seq = i + 2));
  expect(verify([lines[0], JSON.stringify(commit)])).toMatchObject({ ok: false, kind: 'removed', n: 2 });
});

test('a second org is named', () => {
  const file = [...exportOf(['-', 'b']).lines, ...exportOf(['-'], 'other').lines];
  expect(verify(file)).toMatchObject({ kind: 'inserted', line: 4, message: expect.stringContaining('"other"') });
});

test('bytes that decode to the same text are still another line', () => {
  const [line] = exportOf(['-'], '\ufffd').lines;
  const invalid = Buffer.from(line.replace('\ufffd', '\xff'), 'latin1');
  expect(invalid.toString()).toBe(line);
  expect(verify([invalid], hashLine(line)).ok).toBe(false);
});

test.each([
  ['empty', Buffer.from('\ufeff\r\n')],
  ['UTF-16', Buffer.from(`\ufeff${exportOf(['-']).lines[0]}\r\n`, 'utf16le')],
  ['a backup', Buffer.from(`{"skillogBackup":1}\n${exportOf(['-']).lines[0]}\n`)],
  ['no commit', Buffer.from('slug,name\n')],
])('a file is refused as %s', (cause, bytes) => {
  expect(() => verifyBytes(bytes)).toThrow(cause);
});

test.each([
  ['longer than 4 MiB', 'x'],
  ['no commit', 'y\n'],
])('endless input is refused as %s', (cause, unit) => {
  const verifier = new Verifier();
  expect(() => {
    for (let i = 0; i < 100; i++) verifier.push(Buffer.alloc(65536, unit));
  }).toThrow(cause);
});
