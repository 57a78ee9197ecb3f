import { randomUUID } from 'node:crypto';
import { encodeGenesis, partitionOf, type Survey } from '#journal';
import { endOffsets, isHalfLoaded, type Log, type NewRecord, readGenesis } from '#log';
import { Failure } from '../terminal/failure.js';
import { LoadedRecords } from './loaded-records.js';
import { readBackup } from './read-backup.js';
import type { Store } from './store.js';
import { StoredCommits } from './stored-commits.js';

/** A backup that has been read to its end and found whole. */
export interface CheckedBackup {
  file: string;
  sha256: string;
  survey: Survey;
}

const keyed = (value: string): NewRecord => ({ key: randomUUID(), value });

/** Writes a backup into an empty log, or the rest of it after an interruption. */
export async function fill(store: Store, log: Log, backup: CheckedBackup) {
  const { partitions } = log;
  const resumed = (await endOffsets(log, 'journal')).some((end) => end > 0);
  if (!resumed) await begin(log, backup);
  const genesis = await unfinishedGenesis(store, log, backup);
  const loaded = await LoadedRecords.among(new StoredCommits(log, genesis, await endOffsets(log, 'journal')));

  const { sha256 } = await readBackup(backup.file, 'Loading', async (records) => {
    const batches = Array.from({ length: partitions }, (): NewRecord[] => []);
    for (const one of records) {
      if (!loaded.includes(one)) batches[partitionOf(one.record.commit.org, partitions)]?.push(keyed(one.value));
    }
    for (const [partition, batch] of batches.entries()) {
      if (batch.length > 0) await log.append('journal', partition, batch);
    }
  });
  if (sha256 !== backup.sha256) {
    throw new Failure(`${backup.file} was replaced during the load, so ${store.name} is unusable.`, remedyFor(store));
  }
  const { journalId, load } = genesis;
  await log.append('journal', 0, [keyed(encodeGenesis(journalId, partitions, { ...load, finished: true }))]);
  return { journalId, partitions, resumed };
}

async function begin(log: Log, { sha256, survey }: CheckedBackup): Promise<void> {
  let records = 0;
  for (const [org, { accepted, afterBreak }] of survey.orgs) {
    if (partitionOf(org, log.partitions) === 0) records += accepted + afterBreak;
  }
  const genesis = encodeGenesis(randomUUID(), log.partitions, { sha256, records, finished: false });
  await log.append('journal', 0, [keyed(genesis)]);
}

/** Read back even when just written: on Kafka, a service or another load may have been first. */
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
