import { setImmediate } from 'node:timers/promises';
import { type Fault, type FileEntry, invalidRequest, type SkillContent } from '#api';
import { refuseIfAny, secretsInFile } from '#call';
import type { FileContents } from '#domain';
import { statesContent } from '#formats';

/**
 * Refuses files that hold a secret. It names them all, since whoever then allows secrets allows them
 * all. Other requests get a turn between the files, which can be large.
 */
export async function checkForSecrets(files: readonly FileEntry[], contents: FileContents): Promise<void> {
  const faults: Fault[] = [];
  for (const { path, sha256 } of files) {
    const bytes = contents.get(sha256);
    if (bytes) faults.push(...secretsInFile(path, bytes));
    await setImmediate();
  }
  refuseIfAny('secret_in_template', faults);
}

/** An install writes `original` as it is, so it must say just what reviewers and callers see. */
export function checkOriginal(slug: string, content: SkillContent, contents: FileContents): void {
  if (!content.original) return;
  const bytes = contents.get(content.original.sha256);
  if (bytes === undefined) throw invalidRequest('original', 'is new or changed, so its bytes must be sent');
  if (statesContent(bytes, slug, content)) return;
  throw invalidRequest('original', 'says something else than the skill does. Import the file, or leave it out');
}
