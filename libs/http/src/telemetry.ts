import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Step } from '#domain';
import type { Barrier } from '#log';
import type { Logger } from './logger.js';

export const ROLES = ['registry', 'projector', 'invocation'] as const;
export type Role = (typeof ROLES)[number];

/** The metrics of one server, and what it knows of its own health. No label ever names a tenant. */
export class Telemetry {
  readonly registry = new Registry();
  private readonly barriers = new Map<Role, Barrier>();
  private readonly records = this.counter('journal_records', 'Journal records read', ['role', 'verdict']);
  private readonly halts = this.counter('halted_orgs', 'Orgs stopped by a broken chain or an unknown event', [
    'role',
    'cause',
  ]);
  private readonly waits = new Histogram({
    name: 'skillog_barrier_wait_seconds',
    help: 'Time that requests waited at the read barrier, for those that had to',
    labelNames: ['role'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1],
    registers: [this.registry],
  });

  constructor(private readonly logger: Logger) {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
    this.barrierGauge('lag_records', 'Journal records not yet applied', (barrier) => barrier.lag);
    this.barrierGauge('staleness_seconds', 'While the barrier fails, the time since it passed; else 0', (barrier) => {
      return barrier.worstStalenessMs / 1000;
    });
  }

  counter<Label extends string>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    return new Counter({ name: `skillog_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  watch(role: Role, barrier: Barrier): void {
    this.barriers.set(role, barrier);
  }

  get watched(): Barrier[] {
    return [...this.barriers.values()];
  }

  async timeBarrier(role: Role, passing: Promise<boolean>): Promise<boolean> {
    const done = this.waits.startTimer({ role });
    const passed = await passing;
    done();
    return passed;
  }

  /** Counts a journal record, and says so loudly if it was garbage or stopped its org. */
  noteStep(role: Role, step: Step, partition: number, offset: number): void {
    this.records.inc({ role, verdict: step.verdict });
    if (step.verdict === 'skipped') {
      this.logger.warn({ role, partition, offset }, 'Skipped a journal record that is not a commit of its partition');
    }
    if (!('rows' in step)) return;
    const last = step.rows.at(-1);
    if (last?.table !== 'status' || last.value === null) return;
    this.halts.inc({ role, cause: last.value.halt });
    this.logger.error({ role, org: step.record.commit.org, partition, offset }, `An org stopped: ${last.value.reason}`);
  }

  private barrierGauge(name: string, help: string, read: (barrier: Barrier) => number): void {
    const gauge: Gauge = new Gauge({
      name: `skillog_${name}`,
      help,
      labelNames: ['role'],
      registers: [this.registry],
      collect: () => this.barriers.forEach((barrier, role) => gauge.set({ role }, read(barrier))),
    });
  }
}
