import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Halt, Step } from '#domain';
import type { Barrier } from '#log';
import type { Logger } from './logger.js';

export const ROLES = ['registry', 'projector', 'invocation'] as const;
export type Role = (typeof ROLES)[number];

/** The collectors of these metrics cannot be stopped, so all servers of a process share one set. */
const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics, eventLoopMonitoringPrecision: 100 });

/** The metrics of one server, and what it knows of its own health. No label ever names a tenant. */
export class Telemetry {
  private readonly registry = new Registry();
  private readonly barriers = new Map<Role, Barrier>();
  private readonly records = this.counter('journal_records', 'Journal records read', ['role', 'verdict']);
  /** The orgs that each role has stopped, with the cause. */
  private readonly halts = new Map<Role, Map<string, Halt>>();
  private readonly caughtUp = new Set<Role>();
  private readonly diskChecks: (() => boolean)[] = [];
  private readonly waits = new Histogram({
    name: 'skillog_barrier_wait_seconds',
    help: 'Time that requests waited at the read barrier, for those that had to',
    labelNames: ['role'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1],
    registers: [this.registry],
  });

  constructor(private readonly logger: Logger) {
    this.barrierGauge('halted_orgs', 'Orgs stopped by a broken chain or an unknown event', (_, role) => {
      return this.caughtUp.has(role) ? (this.halts.get(role)?.size ?? 0) : 0;
    });
    this.barrierGauge('lag_records', 'Journal records not yet applied', (barrier) => barrier.lag);
    this.barrierGauge('staleness_seconds', 'While the barrier fails, the time since it passed; else 0', (barrier) => {
      return barrier.worstStalenessMs / 1000;
    });
    const diskFull: Gauge = new Gauge({
      name: 'skillog_disk_full',
      help: "1 while the data folder's disk has no room for ordinary writes or for the history cache; else 0",
      registers: [this.registry],
      collect: () => diskFull.set(Number(this.isDiskFull)),
    });
  }

  counter<Label extends string>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    return new Counter({ name: `skillog_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  /** Every metric, in Prometheus's text format. */
  metrics(): Promise<string> {
    return Registry.merge([processMetrics, this.registry]).metrics();
  }

  watch(role: Role, barrier: Barrier): void {
    this.barriers.set(role, barrier);
    this.halts.set(role, new Map());
    // Until then, a missing body may still turn out to have been erased.
    void barrier.ready.then(() => {
      this.caughtUp.add(role);
      this.halts.get(role)?.forEach((halt, org) => this.reportHalt(role, org, halt));
    });
  }

  get watched(): Barrier[] {
    return [...this.barriers.values()];
  }

  watchDisk(isFull: () => boolean): void {
    this.diskChecks.push(isFull);
  }

  get isDiskFull(): boolean {
    return this.diskChecks.some((isFull) => isFull());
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
    if (last?.table !== 'status') return;
    const { org } = step.record.commit;
    if (last.value === null) this.halts.get(role)?.delete(org);
    else this.halts.get(role)?.set(org, last.value);
    if (last.value && this.caughtUp.has(role)) this.reportHalt(role, org, last.value);
  }

  private reportHalt(role: Role, org: string, { reason }: Halt): void {
    this.logger.error({ role, org }, `An org has stopped: ${reason}`);
  }

  private barrierGauge(name: string, help: string, read: (barrier: Barrier, role: Role) => number): void {
    const gauge: Gauge = new Gauge({
      name: `skillog_${name}`,
      help,
      labelNames: ['role'],
      registers: [this.registry],
      collect: () => this.barriers.forEach((barrier, role) => gauge.set({ role }, read(barrier, role))),
    });
  }
}
