import type { Log } from './port.js';

/** How often the barrier is passed in the background, and how long each of those tries may take. */
const BEAT_MS = 1000;

class Lane {
  checkpoint = 0;
  end = 0;
  /** When the last barrier that passed was started: the reader has everything acknowledged before then. */
  freshAt = -Infinity;
  failing = false;
  readonly waiters = new Set<() => void>();
}

/** How far one reader has come through the journal, and a way to wait until it has every acknowledged write. */
export class Barrier {
  /** Resolves once every partition's barrier has passed. */
  readonly ready: Promise<void>;
  private markReady = (): void => undefined;
  private readonly lanes: Lane[];
  private beat: NodeJS.Timeout | undefined;

  constructor(private readonly log: Log) {
    this.lanes = Array.from({ length: log.partitions }, () => new Lane());
    this.ready = new Promise((resolve) => (this.markReady = resolve));
  }

  /** Passes every partition's barrier now and each second, so that an outage is known before a request meets it. */
  start(): void {
    const passAll = async () => {
      await Promise.all(this.lanes.map(async (_, partition) => this.pass(partition, BEAT_MS)));
      if (this.lanes.every(({ freshAt }) => freshAt > -Infinity)) this.markReady();
    };
    this.beat = setInterval(() => void passAll(), BEAT_MS);
    void passAll();
  }

  stop(): void {
    clearInterval(this.beat);
  }

  /** The reader has applied every journal record before this offset. */
  advance(partition: number, checkpoint: number): void {
    const lane = this.lane(partition);
    lane.checkpoint = checkpoint;
    for (const wake of lane.waiters) wake();
  }

  /** Whether the reader got everything acknowledged before this call, within the patience given. It never rejects. */
  pass(partition: number, patienceMs: number): boolean | Promise<boolean> {
    const lane = this.lane(partition);
    const startedAt = performance.now();
    const settle = (passed: boolean) => {
      if (lane.freshAt <= startedAt) lane.failing = !passed;
      if (passed) lane.freshAt = Math.max(lane.freshAt, startedAt);
      return passed;
    };

    const query = this.log.endOffset('journal', partition);
    let end = Infinity;
    const learn = (offset: number) => {
      end = offset;
      lane.end = Math.max(lane.end, offset);
    };
    if (typeof query === 'number') {
      learn(query);
      if (lane.checkpoint >= end) return settle(true);
    }
    const { result, check, giveUp } = wait(lane, () => lane.checkpoint >= end, patienceMs);
    if (typeof query !== 'number') query.then(learn).then(check, giveUp);
    return result.then(settle);
  }

  /** Whether the condition, checked whenever the partition advances, came true within the patience given. */
  until(partition: number, condition: () => boolean, patienceMs: number): Promise<boolean> {
    return condition() ? Promise.resolve(true) : wait(this.lane(partition), condition, patienceMs).result;
  }

  /** 0 unless the partition's latest barrier failed; then the time since the last one that passed, or Infinity. */
  stalenessMs(partition: number): number {
    const { failing, freshAt } = this.lane(partition);
    return failing || freshAt === -Infinity ? performance.now() - freshAt : 0;
  }

  get worstStalenessMs(): number {
    return Math.max(...this.lanes.map((_, partition) => this.stalenessMs(partition)));
  }

  /** Journal records known to exist and not yet applied. */
  get lag(): number {
    return this.lanes.reduce((sum, { end, checkpoint }) => sum + Math.max(0, end - checkpoint), 0);
  }

  private lane(partition: number): Lane {
    const lane = this.lanes[partition];
    if (lane === undefined) throw new RangeError(`There is no partition ${partition}`);
    return lane;
  }
}

function wait({ waiters }: Lane, condition: () => boolean, patienceMs: number) {
  let resolve: (passed: boolean) => void;
  const result = new Promise<boolean>((settle) => (resolve = settle));
  const finish = (passed: boolean) => {
    clearTimeout(timer);
    waiters.delete(check);
    resolve(passed);
  };
  const check = () => {
    if (condition()) finish(true);
  };
  const giveUp = () => finish(false);
  const timer = setTimeout(giveUp, patienceMs);
  waiters.add(check);
  return { result, check, giveUp };
}
