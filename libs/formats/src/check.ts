import { type Fault, Refusal } from '#api';
import { adviseOn, checkContent, checkSecrets } from '#call';
import { type Diagnostic, type FileSkill, type FileVersion, latestOf } from './file-skill.js';

/** The errors that the server would give for these versions, located at lines of the file. */
export function faultsOf(slug: string, versions: FileVersion[], allowSecrets: boolean): Diagnostic[] {
  return versions.flatMap((version) => [
    ...refusalsOf(version, () => checkContent(version.content)),
    ...(allowSecrets ? [] : refusalsOf(version, () => checkSecrets({ slug, ...version.content }))),
  ]);
}

/** The reader's warnings together with the server's advice. The skill must have no faults. */
export function warningsOf(skill: FileSkill): Diagnostic[] {
  const latest = latestOf(skill);
  // `convert` makes the main parameter required with a default of '' on purpose.
  const isIntended = (code: string) =>
    code === 'required_with_default' && Object.values(latest.content.defaultParams).includes('');
  const advice = adviseOn(latest.content)
    .filter(({ code }) => !isIntended(code))
    .map(({ code, message, path = '', line }) => ({ code, message, line: latest.lineOf(path, line) }));
  return [...skill.warnings, ...advice].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

/** A diagnostic at the line that gives a skill its slug. */
export function atSlug({ slugOrigin }: FileSkill, code: string, message: string): Diagnostic {
  return { code, line: slugOrigin.line, message };
}

export const reservedFault = (skill: FileSkill): Diagnostic =>
  atSlug(skill, 'reserved_slug', `/${skill.slug} is reserved for the host chat: ${skill.slugOrigin.advice}`);

export const duplicateFault = (skill: FileSkill, otherPlace: string): Diagnostic =>
  atSlug(skill, 'slug_taken', `${otherPlace} also wants the slug /${skill.slug}: ${skill.slugOrigin.advice}`);

function refusalsOf({ lineOf }: FileVersion, check: () => void): Diagnostic[] {
  try {
    check();
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const faults: Fault[] = error.extensions.errors ?? [{ path: '', message: error.message }];
    return faults.map(({ path, line, message }) => ({
      code: error.code,
      line: lineOf(path, line),
      message: path === '' ? message : `${path}: ${message}`,
    }));
  }
}
