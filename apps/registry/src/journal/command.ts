import { type DomainEvent, type NewEvent, type OrgState, SYSTEM } from '#domain';

/** What is stored of an `Idempotency-Key`: the command's id, and a digest of the request. */
export interface Retryable {
  commandId: string;
  request: string;
}

/** A request to change one org. It may be decided many times, each time on a newer state, and is applied at most once. */
export interface Command<R = unknown> {
  org: string;
  retryable?: Retryable | undefined;
  /** A command that reads history cannot see the commands batched before it, so it starts a new commit. */
  readsPast?: boolean;
  /**
   * A member's command, which counts against the org's capacity and the member's write limit. The operator's
   * commands do not, so that an admin key can be issued in a full org. Subscriptions have their own limits.
   */
  needsCapacity?: boolean;
  /** Checks the caller's key and role on this state, or throws a `Refusal`. */
  authorize(org: OrgState, time: string): Authorized<R>;
}

export interface Authorized<R> {
  actor: string;
  via: string;
  /** The `seq` at which this actor was last removed. What was done under their id until then was not theirs. */
  removedAt?: number;
  /** No events means that nothing needs to change. */
  decide(): NewEvent[];
  /** Runs with the events applied. For a client's retry they are the first attempt's, and the org may have moved on. */
  answer(events: DomainEvent[]): R;
}

export interface Outcome<R = unknown> {
  result: R;
  /** The org's `seq` once the command had its effect. */
  seq: number;
}

/** A command that the server gives itself, such as the update of a followed skill. */
export function systemCommand<R>(
  org: string,
  decide: (org: OrgState, time: string) => NewEvent[],
  answer: (events: DomainEvent[], org: OrgState) => R,
): Command<R> {
  return {
    org,
    authorize: (state, time) => ({
      actor: SYSTEM,
      via: SYSTEM,
      decide: () => decide(state, time),
      answer: (events) => answer(events, state),
    }),
  };
}
