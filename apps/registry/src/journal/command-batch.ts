import { randomBytes, randomUUID } from 'node:crypto';
import { Refusal } from '#api';
import { type Capacity, evolve, knownEvent, markIgnorable, type OrgFold, requireRunning } from '#domain';
import { CommitDraft } from '#journal';
import { MAX_VALUE_BYTES } from '#log';
import type { History } from '../history/history.js';
import { typed } from '../history/org-history.js';
import type { Command, Outcome } from './command.js';
import { reserveShareOf } from './reserve-share.js';
import type { WriteLimit } from './write-limit.js';

/** A batch is full at any of these limits. The time limit keeps a long queue from blocking reads. */
const FULL = { bytes: 1024 * 1024, events: 500, decidingMs: 50 };

/** The largest command. It must still fit into a record when it joins a batch that is almost full. */
const MAX_COMMAND_BYTES = MAX_VALUE_BYTES.journal - FULL.bytes - 1024;

const SALT_BYTES = 16;
const newSalt = () => randomBytes(SALT_BYTES).toString('base64url');

/** The commands that share one commit. Each is decided on the state that those before it would leave. */
export class CommandBatch {
  readonly draft: CommitDraft;
  /** For each command that added events, the part of a full disk's reserve that it may use. */
  readonly reserveShares = new Map<Command, number>();
  private readonly bytesByActor = new Map<string, number>();
  private readonly commandIds = new Set<string>();
  private readonly startedAt = performance.now();

  constructor(
    private readonly org: OrgFold,
    private readonly history: History,
    private readonly capacity: Capacity,
    private readonly writeLimit: WriteLimit,
  ) {
    this.draft = new CommitDraft(org.state.id, org.chain.head, randomUUID(), new Date().toISOString());
  }

  /** A retry of a command that is in the batch waits for the next, where it finds the first attempt in history. */
  hasRoomFor({ retryable, readsPast }: Command): boolean {
    if (this.draft.size === 0) return true;
    if (readsPast || (retryable && this.commandIds.has(retryable.commandId))) return false;
    const { bytes, size } = this.draft;
    return bytes < FULL.bytes && size < FULL.events && performance.now() - this.startedAt < FULL.decidingMs;
  }

  /** Must run within `tentatively` of the org's state, which it changes. Throws the command's refusal. */
  decide(command: Command): Outcome {
    const { state } = this.org;
    requireRunning(state);
    const authorized = command.authorize(state, this.draft.time);

    const { commandId = randomUUID(), request } = command.retryable ?? {};
    const sameKey = request === undefined ? [] : this.history.eventsOfCommand(commandId);
    const earlier = sameKey.filter(({ event }) => event.seq > (authorized.removedAt ?? 0));
    const last = earlier.at(-1)?.event;
    if (last !== undefined) {
      const known = earlier.flatMap(({ event, bodyLine }) => knownEvent(event, bodyLine) ?? []);
      if (last.request === request) return { result: authorized.answer(known), seq: last.seq };
      throw new Refusal('idempotency_mismatch', 'This Idempotency-Key was used for another request. Use a new one.');
    }

    const { actor, via } = authorized;
    const unplaced = authorized.decide().map((event) => ({ commandId, actor, via, request, ...markIgnorable(event) }));
    const placed = this.draft.place(unplaced, newSalt);
    if (placed.bytes > MAX_COMMAND_BYTES)
      throw new Refusal('too_large', 'This change is too large to store. Send less.');

    // The events are parsed here as every reader will parse them, so that none is written that halts the org.
    const events = placed.events.map((event) => typed({ event, bodyLine: placed.bodies.get(event.body ?? '') }));
    const reserveShare = reserveShareOf(state, actor, events);
    const actorBytes = (this.bytesByActor.get(actor) ?? 0) + placed.bytes;
    if (command.needsCapacity && events.length > 0) {
      this.capacity.require(state, events);
      // Deletions and revocations are exempt. They cannot go on for long without writes that are limited.
      if (reserveShare === 0) this.writeLimit.require(state.id, actor, actorBytes);
    }
    for (const event of events) state.apply(evolve(state, event));
    this.draft.add(placed);
    this.commandIds.add(commandId);
    if (events.length > 0) {
      this.reserveShares.set(command, reserveShare);
      this.bytesByActor.set(actor, actorBytes);
    }
    return { result: authorized.answer(events), seq: this.draft.seq };
  }
}
