import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { type DestinationStream, pino } from 'pino';

export const ROLES = ['registry', 'projector', 'invocation'] as const;
export type Role = (typeof ROLES)[number];

export const LOG_LEVELS = ['error', 'warn', 'info', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/**
 * The server's log. It is a class so that Nest can inject it by type. Never log a call's
 * parameters.
 */
export abstract class Logger {
  abstract info(fields: object, message: string): void;
  abstract warn(fields: object, message: string): void;
  abstract error(fields: object, message: string): void;
}

/** Writes JSON lines without buffering, so that the last ones survive a crash. */
export function createLogger(level: LogLevel, stream: DestinationStream = process.stderr): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, stream);
}

/** The collectors of these metrics cannot be stopped, so all servers of a process share one set. */
const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics, eventLoopMonitoringPrecision: 100 });

/** The metrics of one server, and what it knows of its own health. No label ever names a tenant. */
export class Telemetry {
  private readonly registry = new Registry();
  private readonly gauges = new Map<string, Map<Role, () => number>>();
  private readonly diskChecks: (() => boolean)[] = [];
  private readonly waits = new Histogram({
    name: 'skillog_barrier_wait_seconds',
    help: 'Time that requests waited at the read barrier, for those that had to',
    labelNames: ['role'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1],
    registers: [this.registry],
  });

  constructor() {
    const diskFull: Gauge = new Gauge({
      name: 'skillog_disk_full',
      help: "1 while the data folder's disk has no room for ordinary writes or for the history index; else 0",
      registers: [this.registry],
      collect: () => diskFull.set(Number(this.isDiskFull)),
    });
  }

  /** Roles in one process that ask for the same name share one counter. */
  counter<Label extends string>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    const options = { name: `skillog_${name}_total`, help, labelNames, registers: [this.registry] };
    const existing = this.registry.getSingleMetric(options.name);
    return existing instanceof Counter ? existing : new Counter(options);
  }

  /** Adds a role's value to a gauge. `read` is called whenever the metrics are. */
  gauge(name: string, help: string, role: Role, read: () => number): void {
    const readers = this.gauges.get(name) ?? new Map<Role, () => number>();
    if (readers.set(role, read).size > 1) return;
    this.gauges.set(name, readers);
    const gauge: Gauge = new Gauge({
      name: `skillog_${name}`,
      help,
      labelNames: ['role'],
      registers: [this.registry],
      collect: () => readers.forEach((value, each) => gauge.set({ role: each }, value())),
    });
  }

  /** Every metric, in Prometheus's text format. */
  metrics(): Promise<string> {
    return Registry.merge([processMetrics, this.registry]).metrics();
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
}
