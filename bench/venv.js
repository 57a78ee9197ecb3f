import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'skillog');

/** The Python of a cached virtual environment that holds the requirement. The first call installs it. */
export function pythonWith(requirement, folder) {
  const venv = join(CACHE, folder);
  const python = join(venv, 'bin', 'python');
  const installed = join(venv, 'installed');
  if (!existsSync(installed)) {
    console.error(`Installing ${requirement} into ${venv}`);
    execFileSync('python3', ['-m', 'venv', venv], { stdio: 'inherit' });
    execFileSync(python, ['-m', 'pip', 'install', '-q', requirement], { stdio: 'inherit' });
    writeFileSync(installed, '');
  }
  return python;
}
