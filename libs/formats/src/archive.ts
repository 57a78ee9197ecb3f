// Packs a skill's folder as a .tar.gz whose bytes depend on the files alone. A catalog publishes an
// archive's digest, and another instance may serve the archive, even one of another release.
// That is why the gzip stream stores its data uncompressed: zlib's output differs between versions
// of Node.js. Any change to these bytes makes installs fail during a rolling upgrade.
import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import type { FileEntry } from '#api';

export interface Archive {
  size: number;
  /** Reads the files only as far as it is iterated, and holds one part of one file at a time. */
  chunks: AsyncGenerator<Buffer, void>;
}

type ReadFile = (file: FileEntry) => AsyncIterable<Buffer>;

const TAR_BLOCK_BYTES = 512;
const END_OF_TAR = Buffer.alloc(2 * TAR_BLOCK_BYTES);
/** Some tools warn of a file from 1970, and zip cannot hold one. */
const MODIFIED_AT = new Date('2000-01-01');

/** RFC 1952's header, with no name, no time and an unknown system. */
const GZIP_HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff]);
const GZIP_TRAILER_BYTES = 8;
const STORED_HEADER_BYTES = 5;
const MAX_STORED_BYTES = 0xffff;

/** The files are at the archive's root, in the order given, with mode 755 or 644 and no owner. */
export function archiveOf(files: readonly FileEntry[], read: ReadFile): Archive {
  const tarSize = files.reduce((sum, file) => sum + tarSizeOf(file), END_OF_TAR.length);
  const framing = Math.ceil(tarSize / MAX_STORED_BYTES) * STORED_HEADER_BYTES;
  return { size: GZIP_HEADER.length + tarSize + framing + GZIP_TRAILER_BYTES, chunks: gzip(tar(files, read), tarSize) };
}

async function* tar(files: readonly FileEntry[], read: ReadFile): AsyncGenerator<Buffer, void> {
  for (const file of files) {
    yield* headersOf(file);
    for await (const part of read(file)) {
      yield part;
      // The embedded journal answers without waiting, so other requests need to be given a turn.
      await setImmediate();
    }
    yield Buffer.alloc(paddingOf(file.size));
  }
  yield END_OF_TAR;
}

const paddingOf = (size: number): number => -size & (TAR_BLOCK_BYTES - 1);

const tarSizeOf = (file: FileEntry): number =>
  headersOf(file).reduce((sum, { length }) => sum + length, file.size + paddingOf(file.size));

/**
 * A path that is long or not ASCII goes into a pax header. The plain header holds it too wherever it
 * fits, as UTF-8, because the `skills` installer reads only that one.
 */
function headersOf({ path, size, executable }: FileEntry): Buffer[] {
  const mode = executable ? 0o755 : 0o644;
  const block = Buffer.alloc(TAR_BLOCK_BYTES);
  const needsPax = new Header({ type: 'File', path, size, mode, uid: 0, gid: 0, mtime: MODIFIED_AT }).encode(block);
  return needsPax ? [new Pax({ path }).encode(), block] : [block];
}

/** Frames `size` bytes as RFC 1951's stored blocks, all full but the last, however the chunks fall. */
async function* gzip(chunks: AsyncIterable<Buffer>, size: number): AsyncGenerator<Buffer, void> {
  let pending: Buffer[] = [GZIP_HEADER];
  let [position, checksum] = [0, 0];
  for await (let chunk of chunks) {
    if (chunk.length > 0) checksum = crc32(chunk, checksum);
    while (chunk.length > 0) {
      const filled = position % MAX_STORED_BYTES;
      if (filled === 0) pending.push(storedHeader(size - position));
      const piece = chunk.subarray(0, MAX_STORED_BYTES - filled);
      pending.push(piece);
      position += piece.length;
      chunk = chunk.subarray(piece.length);
      if (position % MAX_STORED_BYTES > 0) continue;
      yield Buffer.concat(pending);
      pending = [];
    }
  }
  if (position !== size) throw new Error('The files of an archive are not of the sizes that were listed');
  const trailer = Buffer.alloc(GZIP_TRAILER_BYTES);
  trailer.writeUInt32LE(checksum, 0);
  trailer.writeUInt32LE(size, 4);
  yield Buffer.concat([...pending, trailer]);
}

function storedHeader(bytesLeft: number): Buffer {
  const length = Math.min(bytesLeft, MAX_STORED_BYTES);
  const header = Buffer.alloc(STORED_HEADER_BYTES);
  header.writeUInt8(length === bytesLeft ? 1 : 0, 0);
  header.writeUInt16LE(length, 1);
  header.writeUInt16LE(MAX_STORED_BYTES - length, 3);
  return header;
}
