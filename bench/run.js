// Measures the build beside its peers, embedded and on Kafka. docs/performance.md has the method.
import { parseArgs } from 'node:util';
import { measureHistory } from './history/measure.js';
import { stoppingAfter } from './processes.js';
import { measureSearch } from './search.js';
import { measureConsole } from './speed/console.js';
import { measureCall, measureEdits, measureFetch, measureFiles, measureScale, measureUsage } from './speed/costs.js';
import { measureFollowing, measureFreshness } from './speed/delays.js';
import { startKafka } from './speed/kafka.js';
import { startMlflow } from './speed/mlflow.js';
import { publish } from './speed/page.js';
import { isMet, tableOf } from './speed/table.js';

const MEASURES = {
  call: measureCall,
  fetch: measureFetch,
  edits: measureEdits,
  freshness: measureFreshness,
  scale: measureScale,
  files: measureFiles,
  usage: measureUsage,
  search: measureSearch,
  follow: measureFollowing,
  history: measureHistory,
  console: measureConsole,
};
const NEED_MLFLOW = ['fetch', 'edits'];
const STORES = ['embedded', 'kafka'];
const USAGE = `Usage: npm run bench -- [--write] [--store ${STORES.join('|')}] [${Object.keys(MEASURES).join('|')}]...`;

function readArguments() {
  const options = { write: { type: 'boolean' }, store: { type: 'string', multiple: true, default: STORES } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const names = positionals.length > 0 ? positionals : Object.keys(MEASURES);
  const isKnown = names.every((it) => Object.hasOwn(MEASURES, it)) && values.store.every((it) => STORES.includes(it));
  if (!isKnown) throw new Error(USAGE);
  return { names, stores: STORES.filter((store) => values.store.includes(store)), write: values.write };
}

const rows = [];
try {
  const { names, stores, write } = readArguments();
  const mlflow = names.some((name) => NEED_MLFLOW.includes(name)) ? await startMlflow() : undefined;
  for (const store of stores) {
    const kafka = store === 'kafka' ? await startKafka() : undefined;
    for (const name of names) {
      console.error(`Measuring ${name}, ${store}`);
      const measured = await stoppingAfter(() => MEASURES[name]({ kafka, mlflow }));
      rows.push(...measured.map((row) => ({ ...row, met: isMet(row) })));
      if (write) publish(rows);
    }
  }
  if (!rows.every(({ met }) => met)) process.exitCode = 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
if (rows.length > 0) console.log(`\n${tableOf(rows)}`);
// Exiting is what stops the broker and MLflow.
process.exit();
