import { Injectable } from '@nestjs/common';
import { Refusal, type Usage } from '#api';
import { SideStore } from '#log';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { Totals } from '#usage';

const MERGE_MS = 600_000;
/** The first merge comes soon, since a laptop's server may never run for long, but not during the start itself. */
const FIRST_MERGE_MS = 10_000;

/** How often each skill was called on all instances. It also keeps the stored counts small. */
@Injectable()
export class UsageTotals {
  private readonly totals: Totals;

  constructor(store: SideStore, logger: Logger, { stopping }: Lifecycle) {
    this.totals = new Totals(store);
    const merge = () =>
      void this.totals.merge().catch((error: unknown) => {
        if (!stopping.aborted) logger.warn({ err: error }, 'Old usage counts could not be merged yet');
      });
    const timers = [setTimeout(merge, FIRST_MERGE_MS).unref(), setInterval(merge, MERGE_MS).unref()];
    stopping.addEventListener('abort', () => timers.forEach(clearTimeout));
  }

  /** Only the workspaces that `isShown` allows are named. */
  async of(org: string, skillId: string, isShown: (workspaceId: string) => boolean): Promise<Usage> {
    const { calls, lastCalledAt, byVersion, byWorkspace, byDay } = await this.totals.of(org, skillId).catch(() => {
      throw new Refusal(
        'unavailable',
        "Usage cannot be read for now. If that lasts, the operator's log has the cause.",
      );
    });
    const shown = [...byWorkspace].filter(([id]) => isShown(id)).sort(([, a], [, b]) => b - a);
    const days = [...byDay].sort(([a], [b]) => a - b);
    return {
      calls,
      lastCalledAt: calls === 0 ? null : new Date(lastCalledAt).toISOString(),
      byVersion: Object.fromEntries(byVersion),
      byWorkspace: Object.fromEntries(shown),
      inOtherWorkspaces: shown.reduce((rest, [, count]) => rest - count, calls),
      byDay: Object.fromEntries(days.map(([day, count]) => [new Date(day).toISOString().slice(0, 10), count])),
    };
  }
}
