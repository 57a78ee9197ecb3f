import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { Capacity, type Step } from '#domain';
import { Timeouts } from '#limits';
import { DiskFull, Journal } from '#log';
import { Logger, Telemetry } from '#telemetry';
import { History } from '../history/history.js';
import type { Command, Outcome } from './command.js';
import { type CommitOutcome, PendingCommit } from './pending-commit.js';
import { Group } from './group.js';
import { Replica } from './replica.js';
import { WriteLimit } from './write-limit.js';

const MAX_RACES = 50;
const MAX_JITTER_MS = 20;

/** A line for each refused write would flood a log that may be on the full disk itself. */
const DISK_FULL_LOG_MS = 60_000;

interface Waiting {
  command: Command;
  deadline: number;
  racesLost: number;
  /** Set once the journal has refused a commit that this command shared. Its next commit holds no other command. */
  goesAlone?: boolean;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/** A decision that holds only if the commit that it was made for is accepted. */
interface Provisional {
  waiting: Waiting;
  settle(): void;
}

interface OrgQueue {
  waiting: Waiting[];
  flight?: PendingCommit;
  /** Another instance has lost a race for this org since this one last gave way. */
  hasRival: boolean;
}

/** Writes without a leader: decide, append, and answer only on reading the commit back as accepted. */
@Injectable()
export class Writer {
  private readonly queues = new Map<string, OrgQueue>();
  private readonly lostRaces;
  private diskFullLoggedAt = -Infinity;

  constructor(
    private readonly journal: Journal,
    private readonly replica: Replica,
    private readonly history: History,
    private readonly capacity: Capacity,
    private readonly writeLimit: WriteLimit,
    private readonly logger: Logger,
    telemetry: Telemetry,
    private readonly timeouts: Timeouts,
  ) {
    this.lostRaces = telemetry.counter('lost_races', 'Commits of this instance that another superseded');
    replica.listen((step) => this.observe(step));
  }

  /** The replica must have caught up since the request arrived: refusals and no-ops are answered from it alone. */
  execute<R>(command: Command<R>): Promise<Outcome<R>> {
    return new Promise<Outcome>((resolve, reject) => {
      const waiting = {
        command,
        deadline: performance.now() + this.timeouts.writeTurnMs,
        racesLost: 0,
        resolve,
        reject,
      };
      const queue = this.queues.get(command.org);
      if (queue) queue.waiting.push(waiting);
      else void this.drain(command.org, { waiting: [waiting], hasRival: false });
    }) as Promise<Outcome<R>>;
  }

  private observe(step: Step): void {
    if (!('record' in step)) return;
    const { org, n, id } = step.record.commit;
    const queue = this.queues.get(org);
    const draft = queue?.flight?.draft;
    if (queue === undefined || draft === undefined) return;
    if (step.verdict === 'superseded') queue.hasRival ||= id !== draft.id;
    else if (step.verdict === 'broken') queue.flight?.land('superseded');
    else if (n === draft.n) queue.flight?.land(id === draft.id ? 'accepted' : 'superseded');
  }

  /** One commit in flight for each org. Commands that arrive meanwhile share the next. */
  private async drain(org: string, queue: OrgQueue): Promise<void> {
    this.queues.set(org, queue);
    while (queue.waiting.length > 0) {
      // Lets the requests of this turn of the event loop join the group.
      await setImmediate();
      const { draft, reserveShares, provisional } = this.decideGroup(org, queue);
      if (draft.size === 0) continue;

      const sentAt = performance.now();
      const partition = this.journal.partitionOf(org);
      const share = Math.min(...reserveShares.values());
      const append = (key: string, value: string) =>
        this.journal.log.append('journal', partition, [{ key, value }], share);
      const flight = (queue.flight = new PendingCommit(draft, append, this.timeouts.writeVerdictMs));
      const landing = await flight.landing;
      if (landing === 'accepted') for (const decision of provisional) decision.settle();
      else if (landing === 'superseded') await this.retry(queue, provisional);
      else if (landing === 'refused') this.giveUp(separate(queue, provisional, reserveShares), landing, flight.error);
      else this.giveUp(provisional, landing, flight.error);

      // A busy winner always has the next commit under way, and would starve a slower instance unless it gave way.
      if (landing === 'accepted' && queue.hasRival) {
        queue.hasRival = false;
        await sleep(Math.random() * Math.min(2 * (performance.now() - sentAt), MAX_JITTER_MS));
      }
    }
    this.queues.delete(org);
  }

  private decideGroup(id: string, queue: OrgQueue) {
    const org = this.replica.fold.org(id);
    const group = new Group(org, this.history, this.capacity, this.writeLimit);
    const provisional: Provisional[] = [];
    org.state.tentatively(() => {
      for (let next = queue.waiting[0]; next && group.hasRoomFor(next.command); next = queue.waiting[0]) {
        queue.waiting.shift();
        const settle = decide(group, next);
        // Until the group holds an event, an answer rests on accepted history alone.
        if (group.draft.size === 0) settle();
        else provisional.push({ waiting: next, settle });
        if (next.goesAlone) break;
      }
    });
    return { draft: group.draft, reserveShares: group.reserveShares, provisional };
  }

  private async retry(queue: OrgQueue, lost: Provisional[]): Promise<void> {
    this.lostRaces.inc();
    const waiting = lost.map((decision) => decision.waiting);
    for (const each of waiting) each.racesLost++;
    queue.waiting = [...waiting, ...queue.waiting];
    await sleep(Math.random() * Math.min(waiting[0]?.racesLost ?? 0, MAX_JITTER_MS));
  }

  private giveUp(provisional: Provisional[], landing: CommitOutcome, error: unknown): void {
    const isDiskFull = landing === 'refused' && error instanceof DiskFull;
    if (!isDiskFull || performance.now() - this.diskFullLoggedAt > DISK_FULL_LOG_MS) {
      this.logger.error({ err: error }, `A commit's outcome is "${landing}"`);
      if (isDiskFull) this.diskFullLoggedAt = performance.now();
    }
    const refusal = refusalOf(landing, error);
    for (const { waiting } of provisional) waiting.reject(refusal);
  }
}

/**
 * A revocation must not fail because it shared a refused commit with an ordinary write. This puts each command that may
 * use the reserve back at the head of the queue, to go alone, and returns the other commands.
 */
function separate(queue: OrgQueue, refused: Provisional[], reserveShares: Map<Command, number>): Provisional[] {
  if (reserveShares.size === 1) return refused;
  const mayUseReserve = ({ waiting }: Provisional) => (reserveShares.get(waiting.command) ?? 0) > 0;
  queue.waiting.unshift(...refused.filter(mayUseReserve).map(({ waiting }) => ({ ...waiting, goesAlone: true })));
  return refused.filter((each) => !mayUseReserve(each));
}

function refusalOf(landing: CommitOutcome, error: unknown): Refusal {
  if (landing !== 'refused') {
    return new Refusal(
      'outcome_unknown',
      'The journal did not answer in time, and the change may still be made. ' +
        'Send the request again with the same Idempotency-Key, or read to see.',
    );
  }
  return new Refusal(
    'unavailable',
    error instanceof DiskFull
      ? "The server's disk is full, and nothing changed. Ask the operator to free some space."
      : "The journal refused the write, and nothing changed. The operator's log has the cause.",
  );
}

function decide(group: Group, waiting: Waiting): () => void {
  try {
    if (waiting.racesLost >= MAX_RACES || performance.now() > waiting.deadline) {
      throw new Refusal('unavailable', 'This org has too many writes under way, and nothing changed. Try again.');
    }
    const outcome = group.decide(waiting.command);
    return () => waiting.resolve(outcome);
  } catch (error) {
    return () => waiting.reject(error);
  }
}
