/**
 * How long a server waits for things, in milliseconds. The defaults are the documented ones and
 * have no flags. A test that would otherwise sit out a wait gives its server shorter ones.
 */
export class Timeouts {
  /** A write waits this long for a place in a commit, and then gets 503 `unavailable`. */
  readonly writeTurnMs: number = 10_000;
  /** A commit that was sent waits this long to be read back, and then gets `outcome_unknown`. */
  readonly writeVerdictMs: number = 10_000;
  /** A request to the registry waits this long for it to catch up with the journal. */
  readonly catchUpMs: number = 3000;
  /** A call waits this long for the model to catch up, and as long again for the backlog. */
  readonly barrierMs: number = 1000;
  /** A request waits this long for the event that its `Skillog-Min-Seq` names. */
  readonly minSeqMs: number = 1000;
  /** A publisher may take this long to answer a subscription, beyond the time of a long poll. */
  readonly subscriptionAnswerMs: number = 10_000;
  /** A start waits this long for Kafka. */
  readonly openLogMs: number = 30_000;

  /** A request must arrive whole within this time. */
  readonly requestMs: number = 60_000;
  /** A stored file that no version lists after this long is from an upload that was cut short. */
  readonly uploadLifetimeMs: number = 3_600_000;
  /** A large request body waits this long for memory to be free. */
  readonly largeBodyTurnMs: number = 10_000;
  /** An MCP request for files waits this long for memory to be free. */
  readonly fileTurnMs: number = 25_000;
  /** After an early refusal, the rest of the request's body is read and dropped for this long. */
  readonly discardBodyMs: number = 5000;
  /** A client that reads none of its response for this long is disconnected. */
  readonly stallMs: number = 60_000;
  /** A quiet event stream sends a comment this often, so that proxies and clients keep it open. */
  readonly heartbeatMs: number = 15_000;
  /** A JWT with a good signature is not checked again for this long. */
  readonly tokenCacheMs: number = 30_000;
  /** A stopping server keeps idle connections this long, since a request may be on its way. */
  readonly drainIdleMs: number = 1000;
  /** A stopping server cuts off the requests that are still under way after this long. */
  readonly drainMs: number = 25_000;

  constructor(overrides: Partial<Timeouts> = {}) {
    Object.assign(this, overrides);
  }
}
