export const DAY_MS = 86_400_000;

/** How many days, today included, are counted one by one. */
const MAX_DAYS = 90;
/** How many versions, and how many workspaces, are counted one by one. With these a tally fits in the side store. */
const MAX_NAMES = 1000;

type Counts<Key> = [key: Key, calls: number][];

/** A tally in the side store. Later versions must go on reading it, and may only add to its end. */
type Stored = [calls: number, last: number, versions: Counts<number>, workspaces: Counts<string>, days: Counts<number>];

/** The calls of one skill. */
export class Tally {
  calls = 0;
  /** In milliseconds since 1970. */
  lastCalledAt = 0;
  readonly byVersion = new Map<number, number>();
  readonly byWorkspace = new Map<string, number>();
  /** By the time at which the day began in UTC. */
  readonly byDay = new Map<number, number>();

  count(version: number, workspace: string, time: number): void {
    this.calls++;
    this.lastCalledAt = Math.max(this.lastCalledAt, time);
    increase(this.byVersion, version, 1);
    increase(this.byWorkspace, workspace, 1);
    increase(this.byDay, time - (time % DAY_MS), 1);
  }

  /** Adds what `encode` gave, but for its days that are too old by `now`. Any other text adds nothing. */
  add(encoded: string, now: number): this {
    const [calls, last, versions, workspaces, days] = decode(encoded) ?? [0, 0, [], [], []];
    this.calls += calls;
    this.lastCalledAt = Math.max(this.lastCalledAt, last);
    for (const [version, count] of versions) increase(this.byVersion, version, count);
    for (const [workspace, count] of workspaces) increase(this.byWorkspace, workspace, count);
    for (const [day, count] of days) if (day > now - MAX_DAYS * DAY_MS) increase(this.byDay, day, count);
    return this;
  }

  /** Keeps the newest versions and the busiest workspaces. The calls of the others stay in `calls`. */
  encode(): string {
    const versions = [...this.byVersion].sort(([a], [b]) => b - a).slice(0, MAX_NAMES);
    const workspaces = [...this.byWorkspace].sort(([, a], [, b]) => b - a).slice(0, MAX_NAMES);
    return JSON.stringify([this.calls, this.lastCalledAt, versions, workspaces, [...this.byDay]] satisfies Stored);
  }
}

function increase<Key>(counts: Map<Key, number>, key: Key, calls: number): void {
  counts.set(key, (counts.get(key) ?? 0) + calls);
}

function decode(encoded: string): Stored | undefined {
  try {
    const stored = JSON.parse(encoded) as Stored;
    const [calls, last, versions, workspaces, days] = stored;
    const pairs = [...versions, ...workspaces, ...days];
    return [calls, last, ...pairs.map(([, count]) => count)].every(Number.isSafeInteger) ? stored : undefined;
  } catch {
    return undefined;
  }
}
