import { figureOf, targetOf } from './table.js';

const WIDTH = 860;
const LINE = 22;
const TOP = 44;
const BARS_LEFT = 440;
const TARGET_LENGTH = 220;
const LONGEST_SHARE = 1.4;

/** The chart has a ground of its own, since a page's theme need not be the system's. */
const STYLE =
  'text{font:13px system-ui,sans-serif;fill:#1f2328}.ground{fill:#fff}.met{fill:#2f81f7}.missed{fill:#e16f24}' +
  'line{stroke:#848d97;stroke-dasharray:4 3}' +
  '@media(prefers-color-scheme:dark){text{fill:#e6edf3}.ground{fill:#0d1117}}';

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** One bar for each row: the share of the cost that its target allows. */
export function chartOf(rows) {
  const height = TOP + rows.length * LINE + 10;
  const targetX = BARS_LEFT + TARGET_LENGTH;
  const bars = rows.flatMap((row, index) => {
    const share = row.atMost === undefined ? row.atLeast / row.ratio : row.ratio / row.atMost;
    const length = Math.ceil(Math.min(share, LONGEST_SHARE) * TARGET_LENGTH);
    const y = TOP + index * LINE;
    const isRepeat = rows[index - 1]?.work === row.work;
    return [
      `<text x="12" y="${y + 12}">${isRepeat ? '' : escaped(row.work)}</text>`,
      `<text x="${BARS_LEFT - 8}" y="${y + 12}" text-anchor="end">${row.store}</text>`,
      `<rect class="${row.met ? 'met' : 'missed'}" x="${BARS_LEFT}" y="${y}" width="${length}" height="15"/>`,
      `<text x="${WIDTH - 12}" y="${y + 12}" text-anchor="end">${figureOf(row.ratio)} (${targetOf(row)})</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    '<title>Each ratio against its target</title>',
    `<style>${STYLE}</style>`,
    `<rect class="ground" width="${WIDTH}" height="${height}" rx="6"/>`,
    '<text x="12" y="24">Share of the cost that the target allows; shorter is better</text>',
    `<text x="${targetX}" y="24" text-anchor="middle">target</text>`,
    `<text x="${WIDTH - 12}" y="24" text-anchor="end">ratio (target)</text>`,
    ...bars,
    `<line x1="${targetX}" y1="30" x2="${targetX}" y2="${height - 8}"/>`,
    '</svg>\n',
  ].join('\n');
}
