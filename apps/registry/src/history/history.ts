import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#api';
import { ROWS_VERSION } from '#domain';
import {
  Chains,
  type ChainEntry,
  type CommitRecord,
  erasuresOf,
  hashPrefix,
  type JournalEvent,
  parseRecord,
  withoutBodies,
} from '#journal';
import { type Batch, isDamage, Journal, LogUnfit } from '#log';
import { commitsOf, type Projection, ProjectionRunner } from '#projection';
import { DataFolder, Lifecycle } from '#server';
import { Logger, Telemetry } from '#telemetry';
import { type EventLocation, keyOf, listingsOf, rowOf, SCHEMA, SELECT_LOCATIONS, subjectsOf } from './event-table.js';
import { IndexFile, type IndexSnapshot, type Value } from './index-file.js';
import {
  CopiedRecords,
  type CopiesSnapshot,
  JournalRecords,
  type Location,
  type NewCopy,
  type RecordStore,
} from './record-store.js';

export interface PastEvent {
  event: JournalEvent;
  /** Undefined if the event has no body, or it has been erased. */
  bodyLine: string | undefined;
}

export interface StoredEvent extends PastEvent {
  record: CommitRecord;
}

type IndexTable = 'events' | 'erased' | 'superseded' | 'listings' | 'subjects';

type Entries = [files: { rows: IndexSnapshot; copies: CopiesSnapshot | undefined }, ...chains: ChainEntry[]];

/** Raise this when the tables or their rows change. */
const INDEX_VERSION = 5;

/** Parsed records are kept in memory up to this many characters. */
const CACHED_CHARACTERS = 16 * 1024 * 1024;

const rebuilding = () => new Refusal('unavailable', 'The registry is rebuilding its index of history. Try again.');

/**
 * An index of every accepted event, on disk so that memory does not grow with history. It holds no
 * text: each row says where a `RecordStore` has the event's record.
 */
@Injectable()
export class History implements Projection<Entries>, OnApplicationShutdown {
  readonly name = 'history';
  /** The index depends on the known event types too, which `ROWS_VERSION` stands for. */
  readonly version = INDEX_VERSION * 1000 + ROWS_VERSION;
  readonly topic = 'journal';
  readonly role = 'registry';

  private files: { index: IndexFile; store: RecordStore } | undefined;
  private readonly chains;
  /** Set from when damage is found until the runner has emptied this projection. */
  private awaitsReset = false;
  private isStopping = false;
  private readonly cache = new LRUCache<number, CommitRecord>({ maxSize: CACHED_CHARACTERS });
  private readonly paths;

  constructor(
    private readonly runner: ProjectionRunner,
    private readonly journal: Journal,
    private readonly lifecycle: Lifecycle,
    private readonly logger: Logger,
    telemetry: Telemetry,
    folder: DataFolder,
  ) {
    this.chains = new Chains(journal.log.partitions);
    this.paths = { index: join(folder.path, 'history.db'), copies: join(folder.path, 'history.records') };
    telemetry.watchDisk(() => this.files !== undefined && (this.files.index.isUnsaved || this.files.store.hasGaps));
  }

  apply(batch: Batch): void {
    const { index, store } = this.requireFiles();
    const { partition, values } = batch;
    const rows: Record<IndexTable, Value[][]> = { events: [], erased: [], superseded: [], listings: [], subjects: [] };
    const accepted: (NewCopy & { record: CommitRecord })[] = [];
    commitsOf(batch).forEach((record, i) => {
      if (!record) return;
      const offset = batch.offset + i;
      const verdict = this.chains.judge(partition, record);
      if (verdict === 'accepted') accepted.push({ partition, offset, value: values[i] ?? '', record });
      // A repeat of a commit holds the same text, so an erasure has to reach it in the journal too.
      if (verdict === 'superseded' && this.journal.log.journalFile) rows.superseded.push([record.commit.org, offset]);
    });
    for (const [{ record, value }, location] of store.add(accepted)) {
      if (store.hasGaps) this.cache.set(location.at, record, { size: value.length });
      for (const event of record.commit.events) {
        rows.events.push(rowOf(record, event, location));
        rows.listings.push(...listingsOf(record, event));
        rows.subjects.push(...subjectsOf(record, event));
        for (const hash of erasuresOf(event)) rows.erased.push([record.commit.org, hash, hashPrefix(hash)]);
      }
    }
    this.usingIndex(() => Object.entries(rows).forEach(([table, added]) => index.insert(table, added)));
  }

  async snapshot(): Promise<Entries> {
    this.checkFiles();
    if (this.awaitsReset) throw rebuilding();
    const { index, store } = this.requireFiles();
    const chains = this.chains.snapshot();
    const [rows, copies] = await Promise.all([index.snapshot(this.isStopping), store.snapshot()]);
    return [{ rows, copies }, ...chains];
  }

  async restore([{ rows, copies }, ...chains]: Entries): Promise<void> {
    const { log } = this.journal;
    const index = await IndexFile.open(this.paths.index, rows);
    try {
      const store = copies && (await CopiedRecords.open(this.paths.copies, copies, log, this.lifecycle.stopping));
      this.files = { index, store: store ?? this.newStore() };
    } catch (error) {
      index.close();
      throw error;
    }
    this.chains.restore(chains);
  }

  reset(): void {
    this.closeFiles();
    this.files = { index: IndexFile.create(this.paths.index, SCHEMA), store: this.newStore() };
    this.chains.restore([]);
    this.cache.clear();
    this.awaitsReset = false;
  }

  /** Removes erased text from the store. That waits for a stop because it rebuilds journal.db. */
  beforeLastCheckpoint(): void {
    this.isStopping = true;
    const { index, store } = this.requireFiles();
    if (!this.runner.barrierOf(this.role).isReady) {
      this.logger.warn({}, 'The server stops before it has read every erasure. The next stop removes their text');
    }
    try {
      if (index.query('SELECT 1 FROM erased LIMIT 1', []).length === 0) return;
      // Even the prefix of a hash would let someone confirm a guess at an erased file.
      index.deleteAtCommit('listings WHERE (org, body) IN (SELECT org, hash FROM erased)');
      const sql = `SELECT org, at, bytes FROM events WHERE body IN (SELECT prefix FROM erased)
        UNION SELECT org, at, 0 FROM superseded`;
      const announce = () => this.logger.info({}, 'Rebuilding journal.db without the erased text. Let it finish');
      store.rewrite(this.withoutErased(index.query(sql, [])), announce);
    } catch (error) {
      this.logger.error({ err: error }, 'Erased text may still be in the data folder. The next stop tries again');
    }
  }

  onApplicationShutdown(): void {
    this.closeFiles();
  }

  /** Starts a replay if another program has changed the files. Requests then wait at the barrier. */
  checkFiles(): void {
    if (this.files && !(this.files.index.isIntact && this.files.store.isIntact)) this.rebuild();
  }

  /** `sql` must be fixed text, with every value among the parameters. */
  rows<T>(sql: string, ...parameters: Value[]): T[] {
    const found =
      this.runner.isInStep(this) && this.usingIndex(() => this.requireFiles().index.query<T>(sql, parameters));
    if (!found) throw rebuilding();
    return found;
  }

  /** The events that `clauses` pick from the table `events`. Each is loaded only when the caller comes to it. */
  *events(clauses: string, ...parameters: Value[]): Generator<StoredEvent, undefined> {
    for (const row of this.rows<EventLocation>(`${SELECT_LOCATIONS} ${clauses}`, ...parameters)) {
      const record = this.recordAt(row);
      const { events } = record.commit;
      const event = events[row.seq - (events[0]?.seq ?? 0)];
      if (event === undefined) throw this.damaged(row);
      const isKept = row.hadBody === 1 && !this.isErased(row.org, event.body ?? '');
      const bodyLine = isKept ? record.bodies.get(event.body ?? '') : undefined;
      if (isKept && bodyLine === undefined) throw this.damaged(row);
      yield { record, event, bodyLine };
    }
  }

  /** The events of a command whose id the client chose, or none if it has not been accepted. */
  eventsOfCommand(commandId: string): PastEvent[] {
    const found = this.events('WHERE command = ? ORDER BY seq', keyOf(commandId));
    return [...found].filter(({ event }) => event.commandId === commandId);
  }

  private recordAt(row: EventLocation): CommitRecord {
    const cached = this.cache.get(row.at);
    if (cached) return cached;
    let value;
    try {
      value = this.requireFiles().store.read(row);
    } catch (error) {
      throw error instanceof LogUnfit ? this.damaged(row) : error;
    }
    if (value === undefined) throw new Refusal('unavailable', "The disk of the registry's data folder is full.");
    const record = parseRecord(value);
    if (record === undefined || hashPrefix(record.hash) !== row.hash) throw this.damaged(row);
    this.cache.set(row.at, record, { size: value.length });
    return record;
  }

  private *withoutErased(records: (Location & { org: string })[]): Generator<[Location, string]> {
    for (const record of records) {
      const value = this.requireFiles().store.read(record);
      if (value === undefined) throw new Error("The data folder's disk is full.");
      const kept = withoutBodies(value, (hash) => this.isErased(record.org, hash));
      if (kept !== value) yield [record, kept];
    }
  }

  private isErased(org: string, hash: string): boolean {
    return this.requireFiles().index.query('SELECT 1 FROM erased WHERE org = ? AND hash = ?', [org, hash]).length > 0;
  }

  /** A record is not as it was when it was indexed. A copy can be made again, but the journal cannot. */
  private damaged({ at }: Location): Refusal {
    if (this.journal.log.journalFile) {
      const remedy = 'Start Skillog again: it will replay the journal, and stop any org whose history is broken.';
      this.runner.abandon(new LogUnfit(`Record ${at} of journal.db has been altered. ${remedy}`));
    } else this.rebuild();
    return rebuilding();
  }

  /** Undefined if SQLite finds the index damaged. It is then rebuilt. */
  private usingIndex<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.rebuild();
      return undefined;
    }
  }

  private rebuild(): void {
    this.awaitsReset = true;
    if (this.runner.replay(this)) this.logger.warn({}, 'The index of history is damaged, and is being rebuilt');
  }

  private newStore(): RecordStore {
    const { log } = this.journal;
    // Also on the embedded log, because copies from an earlier run on Kafka hold text.
    rmSync(this.paths.copies, { force: true });
    if (log.journalFile) return new JournalRecords(log.journalFile);
    return CopiedRecords.create(this.paths.copies, log, this.lifecycle.stopping);
  }

  private closeFiles(): void {
    this.files?.index.close();
    this.files?.store.close();
    this.files = undefined;
  }

  private requireFiles() {
    if (this.files === undefined) throw rebuilding();
    return this.files;
  }
}
