// Scores the built masker on labelled JSONL files. docs/dlp.md gives the format and the definitions.
import { parseArgs } from 'node:util';
import { scan } from '#dlp';
import { readLabelledLines } from './dlp/labelled-lines.js';
import { score, SCORED_TYPES, shareRight, summaryOf } from './dlp/score.js';

function report(path, showMistakes) {
  const lines = readLabelledLines(path);
  const scored = score(
    lines,
    lines.map(({ text }) => scan(text)),
  );
  console.log(`${path}\n  ${lines.length} lines: ${summaryOf(scored)}`);
  for (const type of SCORED_TYPES) {
    const labels = scored.labels.filter((label) => label.type === type);
    if (labels.length > 0) console.log(`  ${type.padEnd(7)} recall ${shareRight(labels)}`);
  }
  const unscored = new Set(lines.flatMap(({ spans }) => spans.map(({ type }) => type)));
  for (const type of SCORED_TYPES) unscored.delete(type);
  if (unscored.size > 0) console.log(`  Left out of recall: ${JSON.stringify([...unscored].sort())}`);
  if (!showMistakes) return;
  for (const [verdict, judged] of Object.entries({ missed: scored.labels, wrong: scored.findings })) {
    for (const { number, type, value } of judged.filter(({ isRight }) => !isRight)) {
      console.log(`  line ${number}: ${verdict} ${type} ${JSON.stringify(value)}`);
    }
  }
}

try {
  const { values, positionals } = parseArgs({ options: { mistakes: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length === 0) throw new Error('Usage: node scripts/evaluate-dlp.js [--mistakes] FILE.jsonl...');
  for (const path of positionals) report(path, values.mistakes);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
