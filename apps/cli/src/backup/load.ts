import { Survey } from '#journal';
import { MAX_VALUE_BYTES } from '#log';
import type { StoreSettings } from '#server/store';
import type { GivenFlags } from '#server/config';
import { Failure, report, shellWord } from '../terminal/output.js';
import { contentsOf, counted, warnOfFaults } from './backup.js';
import { fill } from './fill.js';
import { readBackup } from './read-backup.js';
import { Store } from './store.js';

export async function load(file: string, flags: GivenFlags, options: { json?: boolean }): Promise<void> {
  const store = new Store(flags);
  const survey = new Survey();
  const summary = await readBackup(file, 'Checking the backup', (records) => {
    for (const { value, record } of records) {
      if (Buffer.byteLength(value) > MAX_VALUE_BYTES.journal) {
        throw new Failure(
          `${file} holds a record of more than the ${MAX_VALUE_BYTES.journal} bytes that a journal takes.`,
        );
      }
      survey.add(record);
    }
  });
  const filled = await store.write((log) => fill(store, log, { file, sha256: summary.sha256, survey }));

  const faults = survey.faults();
  const spread = store.settings.kafka ? `, in ${counted(filled.partitions, 'partition')}` : '';
  report(
    options,
    { file, ...summary, ...filled, faults },
    `${filled.resumed ? 'Finished loading' : 'Loaded'} ${contentsOf(summary)} into ${store.name}${spread}.`,
    "Members' keys keep working. The operator and seal keys (credentials.json) are not in a backup.",
    ...nextSteps(store.settings),
  );
  warnOfFaults(faults);
}

function nextSteps({ kafka, dataDir }: StoreSettings): string[] {
  const loss =
    'With another seal key, earlier masks cannot be undone, and subscriptions and webhooks must be made again.';
  if (kafka) {
    return [
      'Run `skillog serve` with the same Kafka flags, and the old SKILLOG_OPERATOR_KEY and SKILLOG_SEAL_KEY.',
      loss,
    ];
  }
  return [
    `Copy the old credentials.json into ${dataDir}, or set the old keys as variables. Otherwise new ones are made.`,
    loss,
    `Then run: skillog serve --data ${shellWord(dataDir)}`,
  ];
}
