import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../terminal/output.js';

const POLL_MS = 50;
/** This is longer than a renewal may take. */
const MAX_WAIT_MS = 60_000;

/** Runs `work` while no other process does so for this file's folder. A process that is killed leaves no lock. */
export async function withLock<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const release = await acquire(dirname(file));
  try {
    return await work();
  } finally {
    release();
  }
}

async function acquire(folder: string): Promise<() => void> {
  // The log's library is slow to load, and most commands change no login.
  const { lockFolder, LogUnfit } = await import('#log');
  const deadline = performance.now() + MAX_WAIT_MS;
  while (performance.now() < deadline) {
    try {
      return lockFolder(folder);
    } catch (error) {
      if (!(error instanceof LogUnfit)) throw error;
    }
    await sleep(POLL_MS);
  }
  throw new Failure(`Another skillog command keeps ${folder} locked. End it, and try again.`);
}
