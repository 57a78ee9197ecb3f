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
import { CommandBatch } from './command-batch.js';
import { Replica } from './replica.js';
import { WriteLimit } from './write-limit.js';

const MAX_RACES = 50;
const MAX_JITTER_MS = 20;

/** A line for each refused write would flood a log that may be on the full disk itself. */
const DISK_FULL_LOG_MS = 60_000;

interface QueuedCommand {
  command: Command;
  deadline: number;
  racesLost: number;
  /** Set once the journal has refused a commit that this command shared. Its next commit holds no other command. */
  needsOwnCommit?: boolean;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/** A decision that holds only if the commit that it was made for is accepted. */
interface Decision {
  waiting: QueuedCommand;
  settle(): void;
}

interface OrgQueue {
  waiting: QueuedCommand[];
  pending?: PendingCommit;
  /** Another instance has lost a race for this org since this one last gave way. */
  hasRival: boolean;
}

/**
 * Writes commands to the journal. No registry is a leader: each decides on its own state, appends a
 * commit, and answers only once it has read that commit back as accepted.
 */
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
    const draft = queue?.pending?.draft;
    if (queue === undefined || draft === undefined) return;
    if (step.verdict === 'superseded') queue.hasRival ||= id !== draft.id;
    else if (step.verdict === 'broken') queue.pending?.settle('superseded');
    else if (n === draft.n) queue.pending?.settle(id === draft.id ? 'accepted' : 'superseded');
  }

  /** Each org has one commit under way at a time. Commands that arrive meanwhile share the next. */
  private async drain(org: string, queue: OrgQueue): Promise<void> {
    this.queues.set(org, queue);
    while (queue.waiting.length > 0) {
      // Lets the requests of this turn of the event loop join the batch.
      await setImmediate();
      const { draft, reserveShares, decisions } = this.decideBatch(org, queue);
      if (draft.size === 0) continue;

      const sentAt = performance.now();
      const partition = this.journal.partitionOf(org);
      const share = Math.min(...reserveShares.values());
      const append = (key: string, value: string) =>
        this.journal.log.append('journal', partition, [{ key, value }], share);
      const pending = (queue.pending = new PendingCommit(draft, append, this.timeouts.writeVerdictMs));
      const outcome = await pending.outcome;
      if (outcome === 'accepted') for (const decision of decisions) decision.settle();
      else if (outcome === 'superseded') await this.retry(queue, decisions);
      else if (outcome === 'refused') this.giveUp(separate(queue, decisions, reserveShares), outcome, pending.error);
      else this.giveUp(decisions, outcome, pending.error);

      // An instance that keeps winning races pauses, or a slower one would never get a commit accepted.
      if (outcome === 'accepted' && queue.hasRival) {
        queue.hasRival = false;
        await sleep(Math.random() * Math.min(2 * (performance.now() - sentAt), MAX_JITTER_MS));
      }
    }
    this.queues.delete(org);
  }

  private decideBatch(id: string, queue: OrgQueue) {
    const org = this.replica.fold.org(id);
    const batch = new CommandBatch(org, this.history, this.capacity, this.writeLimit);
    const decisions: Decision[] = [];
    org.state.tentatively(() => {
      for (let next = queue.waiting[0]; next && batch.hasRoomFor(next.command); next = queue.waiting[0]) {
        queue.waiting.shift();
        const settle = decide(batch, next);
        // While the batch holds no event, this answer depends on no other command and can go out at once.
        if (batch.draft.size === 0) settle();
        else decisions.push({ waiting: next, settle });
        if (next.needsOwnCommit) break;
      }
    });
    return { draft: batch.draft, reserveShares: batch.reserveShares, decisions };
  }

  private async retry(queue: OrgQueue, lost: Decision[]): Promise<void> {
    this.lostRaces.inc();
    const waiting = lost.map((decision) => decision.waiting);
    for (const each of waiting) each.racesLost++;
    queue.waiting = [...waiting, ...queue.waiting];
    await sleep(Math.random() * Math.min(waiting[0]?.racesLost ?? 0, MAX_JITTER_MS));
  }

  private giveUp(decisions: Decision[], outcome: CommitOutcome, error: unknown): void {
    const isDiskFull = outcome === 'refused' && error instanceof DiskFull;
    if (!isDiskFull || performance.now() - this.diskFullLoggedAt > DISK_FULL_LOG_MS) {
      this.logger.error({ err: error }, `A commit's outcome is "${outcome}"`);
      if (isDiskFull) this.diskFullLoggedAt = performance.now();
    }
    const refusal = refusalOf(outcome, error);
    for (const { waiting } of decisions) waiting.reject(refusal);
  }
}

/**
 * A revocation must not fail because it shared a refused commit with an ordinary write. This puts each command that may
 * use the reserve back at the head of the queue, to go alone, and returns the other commands.
 */
function separate(queue: OrgQueue, refused: Decision[], reserveShares: Map<Command, number>): Decision[] {
  if (reserveShares.size === 1) return refused;
  const mayUseReserve = ({ waiting }: Decision) => (reserveShares.get(waiting.command) ?? 0) > 0;
  queue.waiting.unshift(...refused.filter(mayUseReserve).map(({ waiting }) => ({ ...waiting, needsOwnCommit: true })));
  return refused.filter((each) => !mayUseReserve(each));
}

function refusalOf(outcome: CommitOutcome, error: unknown): Refusal {
  if (outcome !== 'refused') {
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

function decide(batch: CommandBatch, waiting: QueuedCommand): () => void {
  try {
    if (waiting.racesLost >= MAX_RACES || performance.now() > waiting.deadline) {
      throw new Refusal('unavailable', 'This org has too many writes under way, and nothing changed. Try again.');
    }
    const outcome = batch.decide(waiting.command);
    return () => waiting.resolve(outcome);
  } catch (error) {
    return () => waiting.reject(error);
  }
}
