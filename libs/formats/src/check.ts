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
    .map(({ code, message, path = '', line }) => ({
      code,
      message,
      line: latest.lineOf(path, line),
    }));
  return [...skill.warnings, ...advice].sort((a, b) => a.line - b.line);
}

export function reservedFault({ slug, slugOrigin }: FileSkill): Diagnostic {
  return {
    code: 'reserved_slug',
    line: slugOrigin.line,
    message: `/${slug} is reserved for the host chat: ${slugOrigin.advice}`,
  };
}

export function duplicateFault({ slug, slugOrigin }: FileSkill, otherPlace: string): Diagnostic {
  return {
    code: 'slug_taken',
    line: slugOrigin.line,
    message: `${otherPlace} also wants the slug /${slug}: ${slugOrigin.advice}`,
  };
}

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
