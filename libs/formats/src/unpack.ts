import { hash } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Header } from 'tar/header';
import { type FileEntry, MAX_FILE_BYTES } from '#api';

const TAR_BLOCK_BYTES = 512;
/** More than the headers and padding of a file with the longest path. */
const MAX_OVERHEAD_BYTES = 4096;
/** Room for a SKILL.md that was written from the skill, which the skill's own list of files lacks. */
const MAX_UNLISTED_BYTES = MAX_FILE_BYTES;

/** An archive is not what its list of files promised. The message completes "The archive …". */
export class WrongArchive extends Error {}

/**
 * The bytes of the listed files, by their hashes, from a skill's .tar.gz. Each is found by its hash,
 * so no path, mode or link in the archive has any effect. The listed sizes bound the memory.
 */
export async function unpack(archive: AsyncIterable<Uint8Array>, files: FileEntry[]): Promise<Map<string, Buffer>> {
  const maxBytes = files.reduce((sum, { size }) => sum + size + MAX_OVERHEAD_BYTES, MAX_UNLISTED_BYTES);
  const chunks: Uint8Array[] = [];
  let received = 0;
  for await (const chunk of archive) {
    if ((received += chunk.length) > maxBytes) throw new WrongArchive('is larger than its files');
    chunks.push(chunk);
  }
  const contents = new Map<string, Buffer>();
  try {
    const tar = await promisify(gunzip)(Buffer.concat(chunks), { maxOutputLength: maxBytes });
    for (const bytes of entriesOf(tar)) contents.set(hash('sha256', bytes), bytes);
  } catch (cause) {
    throw new WrongArchive('is damaged, or larger than its files', { cause });
  }
  const wrong = files.find(({ sha256, size }) => contents.get(sha256)?.length !== size);
  if (wrong) throw new WrongArchive(`does not hold ${wrong.path} with its listed size and hash`);
  const listed = new Set(files.map(({ sha256 }) => sha256));
  return new Map([...contents].filter(([sha256]) => listed.has(sha256)));
}

/** The package's `Parser` is not used, because it would unpack a second layer of gzip without a bound. */
function* entriesOf(tar: Buffer): Generator<Buffer, void> {
  for (let at = 0; at + TAR_BLOCK_BYTES <= tar.length;) {
    const { size = 0 } = new Header(tar, at);
    const bytes = tar.subarray(at + TAR_BLOCK_BYTES).subarray(0, size);
    yield bytes;
    at += TAR_BLOCK_BYTES * (1 + Math.ceil(bytes.length / TAR_BLOCK_BYTES));
  }
}
