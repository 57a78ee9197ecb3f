import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { pythonWith } from '../venv.js';

export const PRESIDIO_VERSION = '2.2.363';

/** The findings for each text, and the CPU seconds of one pass over them all, measured for at least `seconds`. */
export function runPresidio(texts, seconds) {
  const python = pythonWith(`presidio-analyzer==${PRESIDIO_VERSION}`, `presidio-${PRESIDIO_VERSION}`);
  const script = fileURLToPath(new URL('presidio.py', import.meta.url));
  return JSON.parse(execFileSync(python, [script], { input: JSON.stringify({ texts, seconds }), maxBuffer: Infinity }));
}
