import { randomUUID } from 'node:crypto';
import { encodeGenesis, hashLine, partitionOf, Survey } from '#journal';
import { endOffsets, isHalfLoaded, type Log, type NewRecord, readGenesis } from '#log';
import { Failure } from '../terminal/output.js';
import { type BackupRecord, readBackup } from './read-backup.js';
import { type Store, StoredCommits } from './store.js';

/** A backup file that has been read to its end and verified. */
interface CheckedBackup {
  file: string;
  sha256: string;
  survey: Survey;
}

const withRandomKey = (value: string): NewRecord => ({ key: randomUUID(), value });

/** Writes a backup into an empty log, or the rest of it after an interruption. */
export async function fill(store: Store, log: Log, backup: CheckedBackup) {
  const { partitions } = log;
  const resumed = (await endOffsets(log, 'journal')).some((end) => end > 0);
  if (!resumed) await writeGenesis(log, backup);
  const genesis = await unfinishedGenesis(store, log, backup);
  const loaded = await LoadedRecords.scan(new StoredCommits(log, genesis, await endOffsets(log, 'journal')));

  const { sha256 } = await readBackup(backup.file, 'Loading', async (records) => {
    const batches = Array.from({ length: partitions }, (): NewRecord[] => []);
    for (const one of records) {
      if (!loaded.includes(one))
        batches[partitionOf(one.record.commit.org, partitions)]?.push(withRandomKey(one.value));
    }
    for (const [partition, batch] of batches.entries()) {
      if (batch.length > 0) await log.append('journal', partition, batch);
    }
  });
  if (sha256 !== backup.sha256) {
    throw new Failure(`${backup.file} was replaced during the load, so ${store.name} is unusable.`, remedyFor(store));
  }
  const { journalId, load } = genesis;
  await log.append('journal', 0, [withRandomKey(encodeGenesis(journalId, partitions, { ...load, finished: true }))]);
  return { journalId, partitions, resumed };
}

async function writeGenesis(log: Log, { sha256, survey }: CheckedBackup): Promise<void> {
  let records = 0;
  for (const [org, { accepted, afterBreak }] of survey.orgs) {
    if (partitionOf(org, log.partitions) === 0) records += accepted + afterBreak;
  }
  const genesis = encodeGenesis(randomUUID(), log.partitions, { sha256, records, finished: false });
  await log.append('journal', 0, [withRandomKey(genesis)]);
}

/** Reads the genesis back even if it was just written, since another writer may have come first. */
async function unfinishedGenesis(store: Store, log: Log, { file, sha256 }: CheckedBackup) {
  const genesis = await readGenesis(log);
  const isUnfinished = genesis !== undefined && (await isHalfLoaded(log, genesis));
  const refusal = (holds: string, ...advice: string[]) =>
    new Failure(`Nothing was loaded: ${store.name} ${holds}.`, ...advice, remedyFor(store));

  if (genesis?.load?.sha256 !== sha256) {
    if (!isUnfinished) throw refusal('already holds data');
    throw refusal('holds part of another backup', 'To finish that load, run it again with its own file.');
  }
  if (!isUnfinished)
    throw refusal(`already holds data: all of ${file} was loaded there`, '`skillog serve` can run on it.');
  if (genesis.partitions !== log.partitions) throw refusal('has been given more partitions since this load began');
  return { ...genesis, load: genesis.load };
}

const remedyFor = ({ settings }: Store): string =>
  settings.kafka
    ? 'To start afresh, load with a --topic-prefix that has not been used.'
    : 'To start afresh, name a new folder with --data, or move this one aside.';

/**
 * The records that an interrupted load has already written. Offsets cannot tell, because a retried
 * append may repeat records. So each org's records are counted along its hash chain, and those
 * after a break in the chain are recognized by their hashes.
 */
class LoadedRecords {
  private readonly stored = new Survey();
  private readonly afterBreak = new Map<string, number>();
  private readonly seen = new Map<string, number>();

  static async scan(commits: StoredCommits): Promise<LoadedRecords> {
    const loaded = new LoadedRecords();
    await commits.forEach('Finding where to resume', (value, record) => {
      if (loaded.stored.add(record) === 'broken') increase(loaded.afterBreak, hashLine(value), 1);
    });
    return loaded;
  }

  /** Whether a record is stored. Call it once for each record of the backup, in order. */
  includes({ value, record }: BackupRecord): boolean {
    const { org } = record.commit;
    const stored = this.stored.orgs.get(org);
    if (!stored) return false;
    if (increase(this.seen, org, 1) <= stored.accepted) return true;
    return stored.afterBreak > 0 && increase(this.afterBreak, hashLine(value), -1) >= 0;
  }
}

function increase(counts: Map<string, number>, key: string, by: number): number {
  const count = (counts.get(key) ?? 0) + by;
  counts.set(key, count);
  return count;
}
