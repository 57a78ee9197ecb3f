// The least that a role does at a start: read its topic through the same adapter, and parse every line.
import { endOffsets, scan } from '#log';
import { openStore } from './store.js';

const [place, topic] = process.argv.slice(2);
const log = await openStore(JSON.parse(place));
let lines = 0;
await scan(log, topic, await endOffsets(log, topic), (_, value) => {
  for (const line of value.split('\n')) if (line !== '' && JSON.parse(line)) lines++;
});
console.log(lines);
await log.close();
