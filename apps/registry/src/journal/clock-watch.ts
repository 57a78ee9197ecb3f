import { Injectable } from '@nestjs/common';
import type { Step } from '#domain';
import { Logger, Telemetry } from '#telemetry';
import { Replica } from './replica.js';

/** The clocks of healthy instances may differ by this much. */
const TOLERANCE_MS = 5000;

/**
 * Tells the operator when an org's history holds a time that cannot be right: a commit that is dated before the one
 * that it follows, or a last commit that lies in the future. It cannot tell which of the two clocks was wrong.
 */
@Injectable()
export class ClockWatch {
  /** The time of each org's last commit. */
  private readonly lastTimes = new Map<string, number>();
  private readonly faults;

  constructor(
    replica: Replica,
    private readonly logger: Logger,
    telemetry: Telemetry,
  ) {
    this.faults = telemetry.counter('clock_faults', 'Commits dated in the future, or before the one that they follow');
    // The faults of older commits were reported when they happened, so only each org's last counts.
    void replica.ready.then(() => {
      replica.listen((step) => this.observe(step));
      for (const [org, { lastTime }] of replica.fold.orgs) this.observeTime(org, lastTime);
    });
  }

  private observe(step: Step): void {
    if (step.verdict !== 'accepted') return;
    const { org, events } = step.record.commit;
    this.observeTime(org, events.at(-1)?.time ?? '');
  }

  private observeTime(org: string, isoTime: string): void {
    const time = Date.parse(isoTime);
    this.check(org, this.lastTimes.get(org) ?? time, time);
    this.check(org, time, Date.now());
    this.lastTimes.set(org, time);
  }

  private check(org: string, earlier: number, later: number): void {
    if (!(earlier - later > TOLERANCE_MS)) return;
    const [dated, followedBy] = [earlier, later].map((time) => new Date(time).toISOString());
    this.faults.inc();
    this.logger.warn(
      { org, dated, followedBy },
      "A registry's clock is wrong or was wrong: time has gone back since a commit was written. Check every clock",
    );
  }
}
