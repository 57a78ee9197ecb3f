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

  function errorsOf(path: string, skill: LocalSkill): Diagnostic[] {
    const other = takenBy.get(skill.slug);
    if (other === undefined) takenBy.set(skill.slug, `${path}:${skill.slugOrigin.line}`);
    return [
      ...(reserved.has(skill.slug) ? [reservedFault(skill)] : []),
      ...(other === undefined ? [] : [duplicateFault(skill, other)]),
      ...faultsOf(skill.slug, skill.versions, options.allowSecrets ?? false),
      ...(options.allowSecrets || !skill.folder ? [] : secretsIn(skill.folder, latestOf(skill).content.files ?? [])),
    ];
  }

  const progress = startProgress('Checking', loaded.length);
  const items = loaded.flatMap(({ path, parsed }, index) => {
    progress.update(index);
    const errors = 'faults' in parsed ? parsed.faults : errorsOf(path, parsed);
    const severity = errors.length > 0 ? 'error' : 'warning';
    const diagnostics = errors.length > 0 || 'faults' in parsed ? errors : warningsOf(parsed);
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
