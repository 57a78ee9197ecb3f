import {
  contentOf,
  hasText,
  JournalFold,
  type OrgSnapshot,
  type Row,
  type Step,
  type TextRow,
  type VersionText,
} from '#domain';
import { type CommitRecord, parseRecord } from '#journal';
import type { Batch, JournalFile } from '#log';
import type { Logger, Role } from '#telemetry';
import type { Barrier } from './barrier.js';
import type { ProjectionRunner } from './runner.js';

/** Where the journal holds a row's text: the offset of a record, and the hash of one of its bodies. */
interface TextSource {
  offset: number;
  hash: string;
}

/** An org, followed by its rows. A row with a `source` is saved without its text. */
export type StateEntry = OrgSnapshot | (Row & { source?: TextSource });

let last: { batch: Batch; commits: (CommitRecord | undefined)[] } | undefined;

/** The commit in each of a batch's records. Projections that share a reader parse them only once. */
export function commitsOf(batch: Batch): (CommitRecord | undefined)[] {
  if (last?.batch !== batch) last = { batch, commits: batch.values.map(parseRecord) };
  return last.commits;
}

const rowId = (org: string, { table, key }: Row) => `${org} ${table} ${key}`;

/**
 * Every org's present state, folded from the journal. The registry and the projector each keep one.
 * It adds to the pure fold what a server needs: metrics, log lines and a form for checkpoints.
 */
export class JournalState {
  readonly fold: JournalFold;
  readonly barrier: Barrier;
  private readonly journalFile: JournalFile | undefined;
  private readonly logger: Logger;
  /** Filled only on the embedded log, where a checkpoint must not store a text a second time. */
  private sources = new Map<string, { content: object; source: TextSource }>();
  private readonly records;

  constructor(
    private readonly role: Role,
    runner: ProjectionRunner,
  ) {
    const { journal, logger, telemetry } = runner.options;
    const barrier = (this.barrier = runner.barrierOf(role));
    this.journalFile = journal.log.journalFile;
    this.logger = logger;
    this.fold = new JournalFold(journal.log.partitions);
    this.records = telemetry.counter('journal_records', 'Journal records read', ['role', 'verdict']);
    // Halts count only after the start, because a missing body may yet turn out to have been erased.
    const countHalted = () => (barrier.isReady ? this.haltedOrgs().length : 0);
    telemetry.gauge('halted_orgs', 'Orgs stopped by a broken chain or an unknown event', role, countHalted);
    void barrier.ready.then(() => this.haltedOrgs().forEach((org) => this.reportHalt(org)));
  }

  /** Folds the batch's records, and calls `onStep` after each. */
  apply(batch: Batch, onStep: (step: Step, offset: number) => void): void {
    const { partition, values } = batch;
    const counts = new Map<string, number>();
    commitsOf(batch).forEach((commit, i) => {
      const offset = batch.offset + i;
      const step = this.fold.apply(partition, values[i] ?? null, commit, offset);
      counts.set(step.verdict, (counts.get(step.verdict) ?? 0) + 1);
      this.observe(step, partition, offset);
      onStep(step, offset);
    });
    for (const [verdict, count] of counts) this.records.inc({ role: this.role, verdict }, count);
  }

  snapshot(): StateEntry[] {
    const known = this.sources;
    // Only the sources of rows that still exist are kept.
    this.sources = new Map();
    let org = '';
    return this.fold.snapshot().map((entry) => {
      if (!('table' in entry)) return ((org = entry.id), entry);
      const found = hasText(entry) && known.get(rowId(org, entry));
      if (!found || found.content !== entry.value.content) return entry;
      this.sources.set(rowId(org, entry), found);
      return Object.assign({}, entry, { value: { ...entry.value, content: null }, source: found.source });
    });
  }

  /** Throws if the journal lacks a text that the entries point to. */
  restore(entries: StateEntry[]): void {
    let org = '';
    const rows = entries.flatMap((entry) => {
      if (!('table' in entry)) org = entry.id;
      return 'source' in entry ? { org, row: entry as TextRow, source: entry.source as TextSource } : [];
    });
    let read: { offset: number; record: CommitRecord | undefined } | undefined;
    // In this order, a record that holds many texts is read once.
    for (const { org, row, source } of rows.sort((a, b) => a.source.offset - b.source.offset)) {
      const { offset, hash } = source;
      if (read?.offset !== offset) read = { offset, record: parseRecord(this.journalFile?.valueAt(offset) ?? null) };
      const body = read.record?.bodies.get(hash);
      if (body === undefined) throw new Error(`the journal lacks a text of its record ${offset}`);
      row.value.content = contentOf(JSON.parse(body) as VersionText);
      this.sources.set(rowId(org, row), { content: row.value.content, source });
    }
    this.fold.restore(entries);
  }

  private observe(step: Step, partition: number, offset: number): void {
    if (step.verdict === 'skipped') {
      const where = { role: this.role, partition, offset };
      this.logger.warn(where, 'Skipped a journal record that is not a commit of its partition');
    }
    if (!('rows' in step)) return;
    const { org } = step.record.commit;
    for (const [row, hash] of this.journalFile ? step.textRows : []) {
      if (hasText(row)) this.sources.set(rowId(org, row), { content: row.value.content, source: { offset, hash } });
    }
    if (this.barrier.isReady && step.rows.at(-1)?.table === 'status') this.reportHalt(org);
  }

  private haltedOrgs(): string[] {
    return [...this.fold.orgs].flatMap(([id, { state }]) => (state.get('status') ? id : []));
  }

  private reportHalt(org: string): void {
    const halt = this.fold.org(org).state.get('status');
    if (halt) this.logger.error({ role: this.role, org }, `An org has stopped: ${halt.reason}`);
  }
}
