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
  /** Faults that a replay meets were reported when they happened. */
  private isReplaying = true;

  constructor(
    replica: Replica,
    private readonly logger: Logger,
    telemetry: Telemetry,
  ) {
    this.faults = telemetry.counter('clock_faults', 'Commits dated in the future, or before the one that they follow');
    replica.listen((step) => this.observe(step));
    void replica.ready.then(() => {
      this.isReplaying = false;
      for (const [org, time] of this.lastTimes) this.check(org, time, Date.now());
    });
  }

  private observe(step: Step): void {
    if (step.verdict !== 'accepted') return;
    const { org, events } = step.record.commit;
    const time = Date.parse(events.at(-1)?.time ?? '');
    if (!this.isReplaying) {
      this.check(org, this.lastTimes.get(org) ?? time, time);
      this.check(org, time, Date.now());
    }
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
