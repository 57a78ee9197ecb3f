// A file's bytes are stored once for each org, in parts, before the first version that lists it.
import { type Fault, type FileEntry, refusalOf, type SkillContent } from '#api';
import { allFilesOf, fieldOfFile } from '#call';
import { MAX_FAULTS } from '#contract';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import type { FilePartRow } from '../rows.js';

/** The bytes of some files, by their hashes. */
export type FileContents = ReadonlyMap<string, Buffer>;

const PART_BYTES = 1024 * 1024;

/** The limits of one command of parts. The part that reaches the byte limit is still included. */
const BATCH = { events: 400, bytes: 512 * 1024 };

const MAX_DROPPED_AT_ONCE = 2000;

/** The parts of a file in order, up to the first that is not stored. */
export function storedPartsOf(org: OrgState, sha256: string): FilePartRow[] {
  const stored = org.partsOf(sha256);
  const parts: FilePartRow[] = [];
  for (let part = stored.get('0'); part && parts.length < stored.size; part = stored.get(String(part.end))) {
    parts.push(part);
  }
  return parts;
}

const storedBytesOf = (org: OrgState, sha256: string): number => storedPartsOf(org, sha256).at(-1)?.end ?? 0;

/** How many bytes of a version's files the journal lacks. */
export function missingBytesOf(org: OrgState, content: SkillContent): number {
  const sizes = new Map(allFilesOf(content).map(({ sha256, size }) => [sha256, size]));
  return [...sizes].reduce((sum, [sha256, size]) => sum + Math.max(0, size - storedBytesOf(org, sha256)), 0);
}

/** The files of `content` that `before` does not have at any path. */
export function filesNewIn(content: Partial<SkillContent>, before: SkillContent | undefined): FileEntry[] {
  const sizes = new Map(allFilesOf(before ?? {}).map(({ sha256, size }) => [sha256, size]));
  return allFilesOf(content).filter(({ sha256, size }) => sizes.get(sha256) !== size);
}

/**
 * A writer must send each file that is new to the skill, even if the org has it stored. Otherwise a
 * hash would be enough to copy a file out of a skill that they cannot see.
 */
export function requireSent(files: readonly FileEntry[], sent: FileContents): void {
  const faults: Fault[] = files
    .filter(({ sha256, size }) => sent.get(sha256)?.length !== size)
    .map(({ path }) => ({ path: fieldOfFile(path), message: 'is new, but no file with its size and hash was sent' }));
  if (faults.length > 0) throw refusalOf('invalid_request', faults.slice(0, MAX_FAULTS));
}

/** The next parts of these files that are not stored. There are none once all the files are. */
export function storeParts(org: OrgState, contents: FileContents): NewEvent[] {
  const events: NewEvent[] = [];
  let bytes = 0;
  for (const [sha256, content] of contents) {
    for (let start = storedBytesOf(org, sha256); start < content.length; start += PART_BYTES) {
      const part = content.subarray(start, start + PART_BYTES);
      const text = { sha256, start, base64: part.toString('base64') };
      events.push({ type: 'FilePartStored', data: { bytes: part.length }, text });
      bytes += part.length;
      if (events.length >= BATCH.events || bytes >= BATCH.bytes) return events;
    }
  }
  return events;
}

/** The hashes of the bodies that hold these files. */
export const bodiesOfFiles = (org: OrgState, hashes: Iterable<string>): string[] =>
  [...hashes].flatMap((sha256) => Array.from(org.partsOf(sha256).values(), ({ body }) => body));

/** Erases some of the files that were stored before a time, and that no version has listed since. */
export function dropOldUploads(org: OrgState, storedBefore: number): NewEvent[] {
  const old = org.all('uploads').filter(({ time }) => Date.parse(time) < storedBefore);
  const erases = bodiesOfFiles(
    org,
    old.slice(0, MAX_DROPPED_AT_ONCE).map(({ sha256 }) => sha256),
  );
  return erases.length === 0 ? [] : [{ type: 'UploadsDropped', data: { erases } }];
}
