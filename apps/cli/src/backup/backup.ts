import { BackupEncoder, type BackupSummary, type OrgFault, Survey } from '#journal';
import { checkGenesis, endOffsets, readGenesis, type ReadOnlyLog } from '#log';
import { credentialsFile, type GivenFlags } from '#server/config';
import { Failure, report, say } from '../terminal/output.js';
import { Store, StoredCommits } from './store.js';
import { writeBackup } from './write-backup.js';

export async function backup(file: string, flags: GivenFlags, options: { json?: boolean }): Promise<void> {
  const store = new Store(flags);
  const result = await writeBackup(file, (write) => store.read((log) => copy(store, log, new BackupEncoder(write))));

  const { kafka, dataDir } = store.settings;
  const keys = kafka ? 'SKILLOG_OPERATOR_KEY and SKILLOG_SEAL_KEY' : `${credentialsFile(dataDir)}, or your variables`;
  report(
    options,
    { file, ...result },
    `Backed up ${contentsOf(result)} from ${store.name} to ${file}.`,
    `The operator and seal keys (${keys}) are not in the backup. Keep a copy of them too.`,
  );
  if (result.skipped > 0) say(`warning: Left out ${counted(result.skipped, 'record')} that no org's history can hold.`);
  warnOfFaults(result.faults);
}

/** Reads the journal twice, because an erasure comes after the text that it must leave out. */
async function copy(store: Store, log: ReadOnlyLog, encoder: BackupEncoder) {
  const genesis = await readGenesis(log);
  if (!genesis) throw new Failure(`There is nothing to back up: no Skillog has run on ${store.name}.`);
  await checkGenesis(log, genesis);
  encoder.start(genesis.journalId, new Date().toISOString());
  const commits = new StoredCommits(log, genesis, await endOffsets(log, 'journal'));

  const whole = new Survey();
  const skipped = await commits.forEach('Reading the journal', (_value, record) => whole.add(record));
  const soFar = new Survey();
  await commits.forEach('Writing the backup', (value, record) => {
    if (soFar.add(record) !== 'superseded') encoder.add(record.commit.org, whole.withoutErased(value, record));
  });
  return { ...encoder.end(), skipped, faults: whole.faults() };
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const contentsOf = ({ orgs, records }: BackupSummary): string =>
  `${counted(records, 'record')} of ${counted(orgs, 'org')}`;

export function warnOfFaults(faults: OrgFault[]): void {
  for (const { org, reason } of faults) {
    say(
      `warning: The org ${org} is DAMAGED: ${reason}.`,
      '  Its records were copied as they are, so it cannot be served from the copy either. Keep your older backups.',
    );
  }
}
