import { type Diagnostic, duplicateFault, faultsOf, latestOf, reservedFault, warningsOf } from '#formats';
import type { GivenFlags } from '#server/config';
import { io } from '../terminal/io.js';
import { inertLine, printJson, say } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';
import type { LocalSkill } from './content.js';
import { requireSkills } from './load.js';
import { type FileOptions, reservedSlugs } from './options.js';
import { secretsIn } from './skill-folder.js';

export function lint(paths: string[], flags: GivenFlags, options: FileOptions): void {
  const reserved = reservedSlugs(flags);
  const loaded = requireSkills(paths, options.format, reserved);
  const takenBy = new Map<string, string>();

  /** A skill's errors, or its warnings if it has none. */
  function check(path: string, skill: LocalSkill): [severity: string, Diagnostic[]] {
    const other = takenBy.get(skill.slug);
    if (other === undefined) takenBy.set(skill.slug, `${path}:${skill.slugOrigin.line}`);
    const secrets = secretsIn(skill, options.allowSecrets ? [] : (latestOf(skill).content.files ?? []));
    const errors = [
      ...(reserved.has(skill.slug) ? [reservedFault(skill)] : []),
      ...(other === undefined ? [] : [duplicateFault(skill, other)]),
      ...faultsOf(skill.slug, skill.versions, options.allowSecrets ?? false),
      ...secrets.faults,
    ];
    return errors.length > 0 ? ['error', errors] : ['warning', [...warningsOf(skill), ...secrets.warnings]];
  }

  const progress = startProgress('Checking', loaded.length);
  const items = loaded.flatMap(({ path, parsed }, index) => {
    progress.update(index);
    const [severity, diagnostics] = 'faults' in parsed ? ['error', parsed.faults] : check(path, parsed);
    // Editors and CI parse `file:line:`, so what concerns the whole skill points to the top of its file.
    return diagnostics.map(({ line = 1, code, message }) => ({ path, line, severity, code, message }));
  });
  progress.finish();

  const errors = items.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) io.exitCode = 1;
  if (options.json) {
    printJson({ items });
    return;
  }
  for (const { path, line, severity, message } of items) {
    io.stdout.write(`${inertLine(`${path}:${line}: ${severity}: ${message}`)}\n`);
  }
  say(`Skills: ${loaded.length}. Errors: ${errors}. Warnings: ${items.length - errors}.`);
}
