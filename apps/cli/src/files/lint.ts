import { duplicateFault, faultsOf, type FileSkill, type Diagnostic, reservedFault, warningsOf } from '#formats';
import type { GivenFlags } from '#server/config';
import { inertLine } from '../terminal/escape.js';
import { io } from '../terminal/io.js';
import { printJson, say } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';
import { requireSkills } from './load.js';
import type { FileOptions } from './options.js';
import { reservedSlugs } from './reserved.js';

export function lint(paths: string[], flags: GivenFlags, options: FileOptions): void {
  const reserved = reservedSlugs(flags);
  const loaded = requireSkills(paths, options.format, reserved);
  const claims = new Map<string, string>();

  function errorsOf(path: string, skill: FileSkill): Diagnostic[] {
    const claim = claims.get(skill.slug);
    if (claim === undefined) claims.set(skill.slug, `${path}:${skill.slugOrigin.line}`);
    return [
      ...(reserved.has(skill.slug) ? [reservedFault(skill)] : []),
      ...(claim === undefined ? [] : [duplicateFault(skill, claim)]),
      ...faultsOf(skill.slug, skill.versions, options.allowSecrets ?? false),
    ];
  }

  const progress = startProgress('Checking', loaded.length);
  const items = loaded.flatMap(({ path, reading }, index) => {
    progress.update(index);
    const errors = 'faults' in reading ? reading.faults : errorsOf(path, reading);
    const severity = errors.length > 0 ? 'error' : 'warning';
    const remarks = errors.length > 0 || 'faults' in reading ? errors : warningsOf(reading);
    return remarks.map(({ line, code, message }) => ({ path, line, severity, code, message }));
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
