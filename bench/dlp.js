// Compares the built masker with Presidio's pattern recognisers, and checks that its time is linear.
import { Masker, scan } from '#dlp';
import { TOKEN_FORMATS } from '../dist/libs/dlp/src/detectors/token-formats.js';
import { readLabelledLines } from '../scripts/dlp/labelled-lines.js';
import { score, summaryOf } from '../scripts/dlp/score.js';
import { PRESIDIO_VERSION, runPresidio } from './dlp/presidio.js';

const MIN_SPEED_RATIO = 100;
/** For ten times the text: linear time gives 10, and quadratic time 100. */
const MAX_GROWTH = 30;
const SECONDS = 3;

const PLAIN_UNITS = ['1', 'a.', 'a@', 'eyJ-'];
const OTHER_UNITS = ['1 ', '1-', '%40', 'password=', 'token: a', 'passport 1 ', '://a:', 'Bearer ', ' -p', '[A_1]'];
const PREFIXES = [...TOKEN_FORMATS.flatMap(({ anchors }) => anchors), ['-----BEGIN', 'PRIVATE KEY-----'].join(' ')];

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function secondsPerRun(work, seconds) {
  const started = cpuSeconds();
  let runs = 0;
  for (; cpuSeconds() - started < seconds; runs++) work();
  return (cpuSeconds() - started) / runs;
}

function compare(files) {
  const texts = files.flatMap(({ lines }) => lines.map(({ text }) => text));
  const presidio = runPresidio(texts, SECONDS);
  const scanAll = () => texts.map((text) => scan(text));
  secondsPerRun(scanAll, SECONDS);
  const skillog = { findings: scanAll(), secondsPerPass: secondsPerRun(scanAll, SECONDS) };

  for (const { path, lines } of files) {
    console.log(path);
    for (const [name, { findings }] of Object.entries({ 'Skillog ': skillog, Presidio: presidio })) {
      console.log(`  ${name}  ${summaryOf(score(lines, findings.splice(0, lines.length)))}`);
    }
  }
  const bytes = Buffer.byteLength(texts.join(''));
  const speedOf = ({ secondsPerPass }) => Math.round(bytes / 1000 / secondsPerPass);
  const ratio = presidio.secondsPerPass / skillog.secondsPerPass;
  console.log(
    `\nKB per CPU second on ${bytes} bytes: Skillog ${speedOf(skillog)}, Presidio ${PRESIDIO_VERSION} ${speedOf(presidio)}`,
  );
  console.log(`Ratio: ${ratio.toFixed(0)} (at least ${MIN_SPEED_RATIO} is needed)\n`);
  return ratio >= MIN_SPEED_RATIO;
}

function growthOn(unit) {
  const [small, large] = [1e5, 1e6].map((length) => {
    const text = unit.repeat(Math.ceil(length / unit.length));
    const mask = () => new Masker().maskText(text);
    mask();
    return 1000 * secondsPerRun(mask, 0.1);
  });
  const growth = large / small;
  const figures = [small, large].map((ms) => `${ms.toFixed(1).padStart(8)} ms`).join('');
  console.log(`${JSON.stringify(unit).padEnd(32)}${figures}  x${growth.toFixed(1)}`);
  return growth;
}

function checkLinearity() {
  console.log(`${'Masking, repeated'.padEnd(32)}${'100 KB'.padStart(11)}${'1 MB'.padStart(11)}`);
  const worst = Math.max(...[...PLAIN_UNITS, ...OTHER_UNITS, ...PREFIXES].map(growthOn));
  console.log(`Worst growth: x${worst.toFixed(1)} (at most x${MAX_GROWTH} is allowed)`);
  return worst <= MAX_GROWTH;
}

try {
  const paths = process.argv.slice(2);
  if (paths.length === 0) throw new Error('Usage: node bench/dlp.js FILE.jsonl...');
  const isFast = compare(paths.map((path) => ({ path, lines: readLabelledLines(path) })));
  if (!checkLinearity() || !isFast) process.exitCode = 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
