import { setImmediate } from 'node:timers/promises';
import type { FileChange, FileEntry } from '#api';
import { type OrgState, type SkillRow, unifiedDiff } from '#domain';
import { type FileReader, textOf } from '#files';

/** A larger file gets no text diff. Nor does any once this many, or this much, have been read. */
const LIMITS = { fileBytes: 512 * 1024, files: 200, bytes: 4 * 1024 * 1024 };

/** Adds a unified diff to each change of a text file, as far as the limits allow. */
export async function withTextDiffs(
  reader: FileReader,
  org: OrgState,
  [before, after]: [SkillRow, SkillRow],
  changes: readonly FileChange[],
): Promise<FileChange[]> {
  const text = async (skill: SkillRow, file: FileEntry | null) =>
    file ? textOf(await reader.readWhole(org, skill, file)) : '';
  const read = { files: 0, bytes: 0 };
  const shown: FileChange[] = [];
  for (const change of changes) {
    const { path, from, to } = change;
    const size = Math.max(from?.size ?? 0, to?.size ?? 0);
    const isWanted = from?.sha256 !== to?.sha256 && size <= LIMITS.fileBytes;
    if (!isWanted || read.files++ >= LIMITS.files || (read.bytes += size) > LIMITS.bytes) {
      shown.push(change);
      continue;
    }
    const [old, now] = [await text(before, from), await text(after, to)];
    const names = [`${path} v${before.version}`, `${path} v${after.version}`] as const;
    shown.push(old === undefined || now === undefined ? change : { ...change, diff: unifiedDiff(...names, old, now) });
    await setImmediate();
  }
  return shown;
}
