import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, statfsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { isLackOfSpace, sizeOf } from './file.js';

/** A file that only takes up space, so that there is some to give back when anything else has filled the disk. */
export const RESERVE_FILE = 'reserve';

const CHUNK_BYTES = 64 * 1024;
const FIRST_RELEASE_BYTES = 16 * 1024;

export const reserveBytes = (dir: string): number => sizeOf(join(dir, RESERVE_FILE)) ?? 0;

/** Grows the folder's reserve to `bytes`, or as far as the disk allows. Says whether it got there. */
export function fillReserve(dir: string, bytes: number): boolean {
  const path = join(dir, RESERVE_FILE);
  try {
    for (let missing = bytes - reserveBytes(dir); missing > 0; missing -= CHUNK_BYTES) {
      // The bytes are random because a file system that compresses would keep no space for zeros.
      appendFileSync(path, randomBytes(Math.min(missing, CHUNK_BYTES)), { mode: 0o600 });
    }
    return true;
  } catch (error) {
    if (isLackOfSpace(error)) return false;
    throw error;
  }
}

/**
 * Runs `work`, and repeats it with more and more of the folder's reserve released for as long as it lacks space. What
 * it leaves is taken back at once, so that no cache or other program gets it. `work` must be synchronous.
 */
export function withReserve<T>(dir: string, work: () => T): T {
  const path = join(dir, RESERVE_FILE);
  const whole = reserveBytes(dir);
  let left = whole;
  try {
    for (let release = FIRST_RELEASE_BYTES; ; release *= 2) {
      try {
        return work();
      } catch (error) {
        if (left === 0 || !isLackOfSpace(error)) throw error;
        left = Math.max(0, left - release);
        truncateSync(path, left);
      }
    }
  } finally {
    if (left < whole) fillReserve(dir, whole);
  }
}

const MAX_RESERVE_BYTES = 4 * 1024 * 1024;

/** Linux lists a process's limits here. Node has no quick call for them. */
const LIMITS_FILE = '/proc/self/limits';
const hasLimitsFile = existsSync(LIMITS_FILE);

/** What a folder can take at this moment, in bytes. A quota does not show here, only in a write that fails. */
export interface Space {
  free: number;
  /** The size past which this process cannot grow a file, as set by `ulimit -f`. */
  maxFile: number;
  /** How much to keep back for writes that must work on a full disk. It is less on a very small disk. */
  reserve: number;
}

export function spaceOf(dir: string): Space {
  const { bsize, blocks, bavail } = statfsSync(dir);
  // A file system without a fixed size reports no blocks at all.
  const [total, free] = blocks === 0 ? [Infinity, Infinity] : [blocks * bsize, bavail * bsize];
  const limits = hasLimitsFile ? readFileSync(LIMITS_FILE, 'utf8') : '';
  const maxFile = Number(/^Max file size +(\d+)/m.exec(limits)?.[1] ?? Infinity);
  return { free, maxFile, reserve: Math.floor(Math.min(MAX_RESERVE_BYTES, total / 8, maxFile / 4)) };
}
