import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { Capacity, type Step } from '#domain';
import { Logger, Telemetry } from '#http';
import { Journal } from '#log';
import { History } from '../history/history.js';
import type { Command, Outcome } from './command.js';
import { Flight, type Landing } from './flight.js';
import { Group } from './group.js';
import { Replica } from './replica.js';

/** How long a command may wait for its turn, and how long a commit may then wait for its verdict. */
const TURN_MS = 10_000;
const VERDICT_MS = 10_000;
const MAX_RACES = 50;
const MAX_JITTER_MS = 20;

interface Waiting {
  command: Command;
  deadline: number;
  racesLost: number;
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
  flight?: Flight;
  /** Another instance has lost a race for this org since this one last gave way. */
  hasRival: boolean;
}

/** Writes without a leader: decide, append, and answer only on reading the commit back as accepted. */
@Injectable()
export class Writer {
  private readonly queues = new Map<string, OrgQueue>();
  private readonly lostRaces;

  constructor(
    private readonly journal: Journal,
    private readonly replica: Replica,
    private readonly history: History,
    private readonly capacity: Capacity,
    private readonly logger: Logger,
    telemetry: Telemetry,
  ) {
    this.lostRaces = telemetry.counter('lost_races', 'Commits of this instance that another superseded');
    replica.listen((step) => this.observe(step));
  }

  /** The replica must have caught up since the request arrived: refusals and no-ops are answered from it alone. */
  execute<R>(command: Command<R>): Promise<Outcome<R>> {
    return new Promise<Outcome>((resolve, reject) => {
      const waiting = { command, deadline: performance.now() + TURN_MS, racesLost: 0, resolve, reject };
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
      const { draft, provisional } = this.decideGroup(org, queue);
      if (draft.size === 0) continue;

      const sentAt = performance.now();
      const partition = this.journal.partitionOf(org);
      const append = (key: string, value: string) => this.journal.log.append('journal', partition, [{ key, value }]);
      const flight = (queue.flight = new Flight(draft, append, VERDICT_MS));
      const landing = await flight.landing;
      if (landing === 'accepted') for (const decision of provisional) decision.settle();
      else if (landing === 'superseded') await this.retry(queue, provisional);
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
    const group = new Group(org, this.history, this.capacity);
    const provisional: Provisional[] = [];
    org.state.tentatively(() => {
      for (let next = queue.waiting[0]; next && group.hasRoomFor(next.command); next = queue.waiting[0]) {
        queue.waiting.shift();
        const settle = decide(group, next);
        // Until the group holds an event, an answer rests on accepted history alone.
        if (group.draft.size === 0) settle();
        else provisional.push({ waiting: next, settle });
      }
    });
    return { draft: group.draft, provisional };
  }

  private async retry(queue: OrgQueue, lost: Provisional[]): Promise<void> {
    this.lostRaces.inc();
    const waiting = lost.map((decision) => decision.waiting);
    for (const each of waiting) each.racesLost++;
    queue.waiting = [...waiting, ...queue.waiting];
    await sleep(Math.random() * Math.min(waiting[0]?.racesLost ?? 0, MAX_JITTER_MS));
  }

  private giveUp(provisional: Provisional[], landing: Landing, error: unknown): void {
    this.logger.error({ err: error }, `A commit's outcome is "${landing}"`);
    const refusal =
      landing === 'refused'
        ? new Refusal('unavailable', 'The journal refused the write, and nothing changed. Its disk may be full.')
        : new Refusal(
            'outcome_unknown',
            'The journal did not answer in time, and the change may still be made. ' +
              'Send the request again with the same Idempotency-Key, or read to see.',
          );
    for (const { waiting } of provisional) waiting.reject(refusal);
  }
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
