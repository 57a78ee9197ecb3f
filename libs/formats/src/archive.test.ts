import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { archiveOf } from './archive.js';

/** A file whose path ends in `.sh` is executable. */
function pack(folder: Record<string, Buffer>, partBytes = 2 ** 20) {
  const opened: string[] = [];
  const files = Object.entries(folder).map(([path, bytes]) => {
    return { path, size: bytes.length, sha256: hash('sha256', bytes), executable: path.endsWith('.sh') };
  });
  const archive = archiveOf(files, async function* ({ path }) {
    opened.push(path);
    const bytes = await Promise.resolve(folder[path] ?? Buffer.alloc(0));
    for (let start = 0; start < bytes.length; start += partBytes) yield bytes.subarray(start, start + partBytes);
  });
  return { ...archive, opened };
}

const pattern = (size: number) => Buffer.alloc(size, '0123456789abcdefg');

const FOLDER = {
  'SKILL.md': Buffer.from('---\nname: pdf\n---\nFill the form.\n'),
  empty: Buffer.alloc(0),
  'scripts/run.sh': pattern(512),
  'assets/large.bin': pattern(200_000),
  '参考/表单 说明.md': pattern(1),
  [`${'d'.repeat(154)}/${'n'.repeat(100)}`]: pattern(2),
  [`${'n'.repeat(200)}.md`]: pattern(3),
  [`${'夹'.repeat(80)}/${'é'.repeat(120)}`]: pattern(4),
  // The lengths of these paths' pax records lie around 100, where one more digit is needed.
  ...Object.fromEntries([87, 88, 89, 90].map((length) => [`é${'x'.repeat(length)}`, pattern(length)])),
};

test('tar unpacks every file with its path, bytes and mode', async () => {
  const into = mkdtempSync(join(tmpdir(), 'skillog-archive-'));
  onTestFinished(() => rmSync(into, { recursive: true }));
  execFileSync('tar', ['-xzpf', '-', '-C', into], { input: await buffer(pack(FOLDER).chunks) });

  const paths = readdirSync(into, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(into, join(entry.parentPath, entry.name)));
  expect(paths.sort()).toEqual(Object.keys(FOLDER).sort());
  for (const [path, bytes] of Object.entries(FOLDER)) {
    expect(readFileSync(join(into, path)).equals(bytes), path).toBe(true);
    expect(statSync(join(into, path)).mode & 0o777, path).toBe(path.endsWith('.sh') ? 0o755 : 0o644);
  }
});

test.each([2 ** 20, 1000])('the bytes never change, with files read in parts of %i bytes', async (partBytes) => {
  expect(hash('sha256', await buffer(pack(FOLDER, partBytes).chunks))).toBe(
    '03d90af6e262a068c22bbd05a246fe01c7b2535fdb9b6a7b88620dce0a002859',
  );
});

// The tar stream of the last one fills its gzip blocks exactly.
test.each([0, 1, 63_488, 64_000, 65_535 * 512 - 1536])(
  'the size is known ahead for a file of %i bytes',
  async (size) => {
    const archive = pack({ 'SKILL.md': pattern(size) });
    const bytes = await buffer(archive.chunks);
    expect(bytes.length).toBe(archive.size);
    const unpacked = gunzipSync(bytes).subarray(512, 512 + size);
    expect(unpacked.equals(pattern(size))).toBe(true);
  },
);

test('a reader that stops leaves the later files unread', async () => {
  const { chunks, opened } = pack({ first: pattern(100_000), second: pattern(1) });
  await chunks.next();
  await chunks.return();
  expect(opened).toEqual(['first']);
});
