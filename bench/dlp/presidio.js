import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PRESIDIO_VERSION = '2.2.363';

const VENV = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'skillog', `presidio-${PRESIDIO_VERSION}`);
const PYTHON = join(VENV, 'bin', 'python');
const INSTALLED = join(VENV, 'installed');

function install() {
  console.error(`Installing Presidio into ${VENV}`);
  execFileSync('python3', ['-m', 'venv', VENV], { stdio: 'inherit' });
  execFileSync(PYTHON, ['-m', 'pip', 'install', '-q', `presidio-analyzer==${PRESIDIO_VERSION}`], { stdio: 'inherit' });
  writeFileSync(INSTALLED, '');
}

/** The findings for each text, and the CPU seconds of one pass over them all, measured for at least `seconds`. */
export function runPresidio(texts, seconds) {
  if (!existsSync(INSTALLED)) install();
  const script = fileURLToPath(new URL('presidio.py', import.meta.url));
  return JSON.parse(execFileSync(PYTHON, [script], { input: JSON.stringify({ texts, seconds }), maxBuffer: Infinity }));
}
