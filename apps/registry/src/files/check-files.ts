import { setImmediate } from 'node:timers/promises';
import { type Fault, type FileEntry, invalidRequest, type SkillContent, type Warning } from '#api';
import { refuseIfAny, secretsInFile } from '#call';
import { MAX_FAULTS } from '#contract';
import type { FileContents } from '#domain';
import { statesContent } from '#formats';

/**
 * Refuses files that hold a secret, and returns the warnings about likely ones. It names all such
 * files, since whoever then allows secrets allows them all. Each file must be in `contents`.
 */
export async function checkForSecrets(files: readonly FileEntry[], contents: FileContents): Promise<Warning[]> {
  const faults: Fault[] = [];
  const warnings: Warning[] = [];
  for (const { path, sha256 } of files) {
    await setImmediate();
    for (const found of secretsInFile(path, contents.get(sha256) ?? Buffer.alloc(0))) {
      faults.push(...found.faults);
      warnings.push(...found.warnings);
      await setImmediate();
    }
  }
  refuseIfAny('secret_in_template', faults);
  return warnings.slice(0, MAX_FAULTS);
}

/** An install writes `original` as it is, so it must say just what reviewers and callers see. */
export function checkOriginal(slug: string, content: SkillContent, contents: FileContents): void {
  if (!content.original) return;
  const bytes = contents.get(content.original.sha256);
  if (bytes === undefined) throw invalidRequest('original', 'is new or changed, so its bytes must be sent');
  if (statesContent(bytes, slug, content)) return;
  throw invalidRequest('original', 'says something else than the skill does. Import the file, or leave it out');
}
