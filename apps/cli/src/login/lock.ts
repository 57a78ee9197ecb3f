import { mkdirSync, rmSync, statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;
const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15_000;

/** Runs `work` while no other process does so for this file. The lock is a folder that its holder keeps touching. */
export async function withLock<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const lock = await acquire(file);
  const heartbeat = setInterval(() => void utimes(lock, new Date(), new Date()).catch(() => undefined), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(lock, { recursive: true, force: true });
  }
}

/**
 * The lock of a process that was killed stays, and the next number is used from then on. If waiters
 * removed it, one of them could remove the lock that another had just made.
 */
async function acquire(file: string): Promise<string> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  for (let number = 0; ;) {
    const lock = `${file}.lock-${number}`;
    try {
      mkdirSync(lock);
      return lock;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const touchedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - touchedAt) > ABANDONED_MS) number++;
    else await sleep(POLL_MS);
  }
}
