// Counts what the built masker finds in plain files, such as logs or source code. docs/dlp.md says how to read it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { scan } from '#dlp';

const USAGE = 'Usage: node scripts/count-dlp.js [--list] [--by-line] FILE_OR_FOLDER...';
const SKIPPED_FOLDERS = new Set(['.git', 'node_modules']);
/** How many characters `--list` shows on either side of a value. */
const CONTEXT = 40;

/** Links inside a folder are not followed. */
function filesAt(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isFile() || (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name)))
    .flatMap(({ name }) => filesAt(join(path, name)))
    .sort();
}

function* findingsIn(content, byLine) {
  for (const text of byLine ? content.split('\n') : [content]) {
    for (const { type, start, end } of scan(text)) {
      const [before, after] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
      yield { type, value: text.slice(start, end), before, after };
    }
  }
}

function report(path, { list, 'by-line': byLine }) {
  const tallies = new Map();
  let bytes = 0;
  for (const file of filesAt(path)) {
    const content = readFileSync(file);
    const isBinary = content.includes(0);
    if (isBinary) {
      console.error(`Skipped ${file}, which is not UTF-8 text`);
      continue;
    }
    bytes += content.length;
    for (const { type, value, before, after } of findingsIn(content.toString(), byLine)) {
      if (!tallies.has(type)) tallies.set(type, { findings: 0, values: new Set() });
      const tally = tallies.get(type);
      if (list && !tally.values.has(value))
        console.log(`${type} ${file} ${JSON.stringify(`${before}«${value}»${after}`)}`);
      tally.findings++;
      tally.values.add(value);
    }
  }
  console.log(`${path}: ${bytes} bytes${tallies.size === 0 ? ', no findings' : ''}`);
  for (const type of [...tallies.keys()].sort()) {
    const { findings, values } = tallies.get(type);
    const perMegabyte = ((1e6 * values.size) / bytes).toFixed(1);
    console.log(`  ${type.padEnd(7)} found ${findings}, distinct ${values.size}, distinct a megabyte ${perMegabyte}`);
  }
}

try {
  const options = { list: { type: 'boolean' }, 'by-line': { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length === 0) throw new Error(USAGE);
  for (const path of positionals) report(path, values);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
