import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';
import type { CommitRecord } from '#journal';

const LIMIT_MIB = 128;
const LIMIT_BYTES = LIMIT_MIB * 2 ** 20;

/** The whole limit comes back in this time. The largest change then waits 85 s at most, which the client sits out. */
const REFILL_MS = 3_600_000;
const BYTES_PER_MS = LIMIT_BYTES / REFILL_MS;

/** The body of a file's part counts for this share of its size, which allows 384 MiB of files an hour. */
const FILE_SHARE = 1 / 4;
const BASE64_GROWTH = 4 / 3;

/** Past this many users, the idlest one's count is forgotten. */
const MAX_USERS = 100_000;

interface Bucket {
  usedBytes: number;
  at: number;
}

export type Buckets = [key: string, Bucket][];

/**
 * Limits the bytes that each user of an org adds to the journal, with a token bucket. It counts accepted commits as they
 * are read. So a lost race or a replayed request costs nothing, and the count holds across instances and restarts.
 */
export class WriteLimit {
  private readonly buckets = new LRUCache<string, Bucket>({
    maxSize: MAX_USERS,
    sizeCalculation: () => 1,
  });

  constructor(private readonly isOn: boolean) {}

  /** Throws unless the user may write this much more. */
  require(org: string, user: string, bytes: number, now = Date.now()): void {
    const excess = this.usedBytes(keyOf(org, user), now) + bytes - LIMIT_BYTES;
    if (!this.isOn || excess <= 0) return;
    const retryAfter = Math.ceil(excess / BYTES_PER_MS / 1000);
    throw new Refusal(
      'rate_limited',
      `This user is over the limit of ${LIMIT_MIB} MiB of changes an hour. ` +
        `Each change to a skill stores the whole skill. Try again in ${retryAfter} s.`,
      { retryAfter },
    );
  }

  /** An upload is checked once, for all the files that it will store, so that it is not stopped half way. */
  requireForFiles(org: string, user: string, fileBytes: number): void {
    this.require(org, user, fileBytes * BASE64_GROWTH * FILE_SHARE);
  }

  count({ commit: { org, events }, line, bodies }: CommitRecord, now = Date.now()): void {
    const [first] = events;
    if (!this.isOn || first === undefined) return;
    // An older commit is paid for by now, and one from far in the future was written under a wrong clock.
    const time = Date.parse(first.time);
    if (!(Math.abs(now - time) < REFILL_MS)) return;

    const hasOneActor = events.every(({ actor }) => actor === first.actor);
    const evenShare = Buffer.byteLength(line) / events.length;
    for (const event of events) {
      const lineBytes = hasOneActor ? evenShare : Buffer.byteLength(JSON.stringify(event));
      const share = event.type === 'FilePartStored' ? FILE_SHARE : 1;
      const bytes = lineBytes + share * Buffer.byteLength(bodies.get(event.body ?? '') ?? '');
      const key = keyOf(org, event.actor);
      // Instances' clocks differ a little, so a bucket's time is kept from going back with a commit's.
      const at = Math.min(now, Math.max(time, this.buckets.get(key)?.at ?? time));
      this.buckets.set(key, { usedBytes: Math.min(LIMIT_BYTES, this.usedBytes(key, at) + bytes), at });
    }
  }

  /** The buckets that are not yet full again, the idlest first. */
  snapshot(now = Date.now()): Buckets {
    return [...this.buckets.entries()].filter(([key]) => this.usedBytes(key, now) > 0).reverse();
  }

  restore(buckets: Buckets): void {
    for (const [key, bucket] of buckets) this.buckets.set(key, bucket);
  }

  private usedBytes(key: string, now: number): number {
    const bucket = this.buckets.get(key);
    // A clock that was set back refills the bucket too. Otherwise its user would wait for as long as the step.
    return bucket ? Math.max(0, bucket.usedBytes - Math.abs(now - bucket.at) * BYTES_PER_MS) : 0;
  }
}

/** An org's id holds no space. */
const keyOf = (org: string, user: string) => `${org} ${user}`;
