import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { isBackupStart } from '#journal';
import { messageOf } from '#server/config';
import { Failure } from '../terminal/output.js';

const BUFFER_CHARACTERS = 256 * 1024;
const FIRST_LINE_BYTES = 4096;
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Atomically replaces `file` with what `produce` writes. Only its owner can read the result. */
export async function writeBackup<T>(file: string, produce: (write: (text: string) => void) => Promise<T>): Promise<T> {
  if (file === '-') throw new Failure('A backup cannot go to standard output. Name a file.');
  const onDisk = <R>(step: () => R): R => {
    try {
      return step();
    } catch (error) {
      throw new Failure(`Cannot write ${file}: ${messageOf(error)}`);
    }
  };
  const target = onDisk(() => replaceablePath(file));
  const temporary = `${target}.${randomUUID().slice(0, 8)}.part`;
  const descriptor = onDisk(() => fs.openSync(temporary, 'wx', 0o600));
  const cleanUpAndExit = (signal: NodeJS.Signals) => {
    fs.rmSync(temporary, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, cleanUpAndExit);

  let buffered = '';
  const flush = () => {
    onDisk(() => fs.writeFileSync(descriptor, buffered));
    buffered = '';
  };
  try {
    const result = await produce((text) => {
      if ((buffered += text).length >= BUFFER_CHARACTERS) flush();
    });
    flush();
    onDisk(() => {
      fs.fsyncSync(descriptor);
      fs.renameSync(temporary, replaceablePath(target));
      // Syncing the folder makes the rename survive a power cut. Windows cannot do that.
      if (process.platform !== 'win32') withFile(dirname(target), fs.fsyncSync);
    });
    return result;
  } finally {
    for (const signal of SIGNALS) process.off(signal, cleanUpAndExit);
    fs.closeSync(descriptor);
    fs.rmSync(temporary, { force: true });
  }
}

/** Returns the real path of `file`. It throws if something other than a backup is there. */
function replaceablePath(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return file;
  const start = Buffer.alloc(FIRST_LINE_BYTES);
  const length = stats.isFile() ? withFile(file, (descriptor) => fs.readSync(descriptor, start)) : 0;
  if (isBackupStart(start.toString('utf8', 0, length))) return fs.realpathSync(file);
  throw new Error('it exists and is not a backup, so it is not replaced. Choose another name.');
}

function withFile<T>(path: string, use: (descriptor: number) => T): T {
  const descriptor = fs.openSync(path, 'r');
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
