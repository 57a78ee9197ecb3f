// A row is `{work, store, ours, peer, unit, ratio}`, with its target as `atMost` or `atLeast`.
const HEADINGS = ['Work', 'Store', 'Skillog', 'Peer', 'Unit', 'Ratio', 'Target', 'Met'];

export const isMet = ({ ratio, atMost = Infinity, atLeast = 0 }) => ratio <= atMost && ratio >= atLeast;

export const figureOf = (number) => number.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const targetOf = ({ atMost, atLeast }) => (atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`);

/** Markdown, padded as Prettier would. */
export function tableOf(rows) {
  const body = rows.map((row) => [
    ...[row.work, row.store, figureOf(row.ours), figureOf(row.peer), row.unit],
    ...[figureOf(row.ratio), targetOf(row), row.met ? 'yes' : 'no'],
  ]);
  const widths = HEADINGS.map((heading, column) => Math.max(heading.length, ...body.map((it) => it[column].length)));
  const lineOf = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [HEADINGS, widths.map((width) => '-'.repeat(width)), ...body].map(lineOf).join('\n');
}

/** The reverse of `tableOf`, so that the page is the only place where the figures are kept. */
export function rowsOf(table) {
  const numberOf = (text) => Number(text.replace(/[^\d.]/g, ''));
  const lines = table.trim().split('\n').slice(2);
  return lines.map((line) => {
    const [, work, store, ours, peer, unit, ratio, target, met] = line.split('|').map((cell) => cell.trim());
    const figures = { ours: numberOf(ours), peer: numberOf(peer), ratio: numberOf(ratio) };
    const bound = target.startsWith('≤') ? 'atMost' : 'atLeast';
    return { work, store, unit, ...figures, [bound]: numberOf(target), met: met === 'yes' };
  });
}
