import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { pathOf } from '../processes.js';
import { chartOf } from './chart.js';
import { rowsOf, tableOf } from './table.js';

const PAGE = pathOf('docs/performance.md');
const CHART = pathOf('docs/performance.svg');
const FIGURES = /(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)/s;

/** Replaces these rows in the page and its chart, and leaves the others as they are. */
export function publish(measured) {
  const page = readFileSync(PAGE, 'utf8');
  const table = FIGURES.exec(page)[0].match(/^\|.*/gm) ?? [];
  const latest = new Map([...rowsOf(table.join('\n')), ...measured].map((row) => [`${row.work} ${row.store}`, row]));
  const works = new Set([...latest.values()].map(({ work }) => work));
  const rows = [...works].flatMap((work) => ['embedded', 'kafka'].flatMap((it) => latest.get(`${work} ${it}`) ?? []));
  const machine = `${availableParallelism()} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const figures = `\n${tableOf(rows)}\n\nMeasured on ${machine}, Linux and Node ${process.versions.node}.\n\n`;
  writeFileSync(
    PAGE,
    page.replace(FIGURES, () => figures),
  );
  writeFileSync(CHART, chartOf(rows));
}
