import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { DefaultDeserializer, DefaultSerializer } from 'node:v8';
import { crc32 } from 'node:zlib';

/** How far a projection has read one partition. */
export interface Position {
  offset: number;
  /** Identifies the record before `offset`, so that a log which was replaced is noticed. */
  digest: string;
}

export interface Checkpoint {
  journalId: string;
  name: string;
  version: number;
  positions: Position[];
  entries: unknown[];
}

const CHECKSUM_BYTES = 4;

/** Requests are served between two slices of this many entries. */
const SLICE_ENTRIES = 500;

/**
 * Replaces the file in one step. It holds a CRC-32 of the rest, and then V8's serialization of the
 * header and of each entry. It is not synced to disk, since a torn file only costs a replay.
 */
export async function writeCheckpoint(path: string, { entries, ...header }: Checkpoint): Promise<void> {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(header);
  serializer.writeUint32(entries.length);
  for (const [i, entry] of entries.entries()) {
    if (i % SLICE_ENTRIES === 0) await setImmediate();
    serializer.writeValue(entry);
  }
  const content = serializer.releaseBuffer();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(content));

  // Instances may share a folder, so each draft has a name of its own.
  const draft = `${path}.${randomUUID()}.new`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, [checksum, content], { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Deletes the drafts of this checkpoint that were never finished, as far as the folder allows. */
export async function removeDrafts(path: string): Promise<void> {
  const names = await readdir(dirname(path)).catch(() => []);
  const drafts = names.filter((name) => name.startsWith(`${basename(path)}.`) && name.endsWith('.new'));
  await Promise.allSettled(drafts.map((name) => rm(join(dirname(path), name))));
}

/** Throws if the file is missing, or is not as it was written. */
export async function readCheckpoint(path: string): Promise<Checkpoint> {
  const file = await readFile(path);
  const content = file.subarray(CHECKSUM_BYTES);
  if (content.length === 0 || file.readUInt32BE() !== crc32(content)) throw new Error('it is damaged');
  const deserializer = new DefaultDeserializer(content);
  deserializer.readHeader();
  const header = deserializer.readValue() as Omit<Checkpoint, 'entries'>;
  const entries = Array.from({ length: deserializer.readUint32() }, (): unknown => deserializer.readValue());
  return { ...header, entries };
}
