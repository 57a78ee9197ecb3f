import { isList, isObject } from '#contract';
import { fieldsThatDiffer, isLabel, LIVE, MAX_LABELS } from '#domain';
import { attempt } from '../attempt.js';
import { fileFault, type FileSkill, type FileVersion, type Reading, type Remark } from '../file-skill.js';
import { parameterName, slugFrom, slugify } from '../naming.js';
import { warnAt, warnAtLines } from '../passage.js';
import { convert, spanOf, textParameter } from './conversion.js';
import type { Entry } from './json-entries.js';

const VARIABLE = /\{\{\s*([\p{L}_][\p{L}\p{M}\p{Nd}_-]*)\s*\}\}/gu;

/** One skill for each name, with that name's entries as its versions. */
export function readLangfuse(entries: Entry[]): Reading[] {
  const byName = new Map<string, Entry[]>();
  for (const entry of entries) {
    const name = typeof entry.fields.name === 'string' ? entry.fields.name : '';
    const group = byName.get(name) ?? [];
    byName.set(name, group);
    group.push(entry);
  }
  return [...byName].flatMap(([name, group]) => attempt(slugify(name) || null, () => [readPrompt(name, group)]));
}

function readPrompt(name: string, entries: Entry[]): FileSkill {
  const naming = { line: entries[0]?.lineOf('name') ?? 1, wayOut: 'change `name`' };
  const slug = slugFrom([name], naming);
  const versions: FileVersion[] = [];
  const warnings: Remark[] = [];
  const labelled = new Map<string, FileVersion>();
  const numberOf = ({ fields }: Entry) => (typeof fields.version === 'object' ? 0 : Number(fields.version) || 0);

  for (const entry of entries.toSorted((a, b) => numberOf(a) - numberOf(b))) {
    const read = readVersion(slug, name, entry, warnings);
    const previous = versions.at(-1);
    // Langfuse also makes a version when only the model's settings change.
    const version = previous && fieldsThatDiffer(previous.content, read.content).length === 0 ? previous : read;
    if (version === read) versions.push(read);
    for (const label of labelsOf(entry, warnings)) labelled.set(label, version);
  }
  if (labelled.size > MAX_LABELS) throw fileFault(naming.line, `A skill has at most ${MAX_LABELS} labels. Remove some`);
  for (const [label, version] of labelled) version.labels.push(label);

  if (!labelled.has(LIVE) && (labelled.get('production') ?? versions.at(-1)) !== versions.at(-1)) {
    const message = `/${slug} calls the newest version, and /${slug}@production an older one. The label ${LIVE} pins the bare command: see \`skillog label --help\``;
    warnings.push({ code: 'production_not_latest', line: naming.line, message });
  }
  return { slug, naming, versions, warnings };
}

function readVersion(slug: string, name: string, { fields, lineOf }: Entry, warnings: Remark[]): FileVersion {
  const line = lineOf('prompt');
  const body = { text: textOf(fields.prompt, line), fileLine: () => line };
  const substitutions = Array.from(body.text.matchAll(VARIABLE), (match) => ({
    ...spanOf(match),
    name: match[1] ?? '',
  }));
  const parameters = new Map(substitutions.map((it) => [it.name, textParameter(it.name)]));
  warnings.push(
    ...warnAtLines(
      isList(fields.prompt) ? [line] : [],
      'roles_dropped',
      'The messages are joined: a skill is one user message',
    ),
    ...warnAt(body, /@@@langfusePrompt:/g, 'inert_include', 'A reference to another prompt stays text'),
  );
  return convert({ slug, name, body, substitutions, parameters, lines: { name: lineOf('name') } });
}

function textOf(prompt: unknown, line: number): string {
  if (typeof prompt === 'string') return prompt;
  if (!isList(prompt)) throw fileFault(line, 'This entry has no `prompt`. Give it text, or a list of messages');
  const texts = prompt.map((message) => {
    const { type, name, content } = isObject(message) ? message : {};
    if (type === 'placeholder' && typeof name === 'string') return `{{${parameterName(name)}}}`;
    if (typeof content === 'string') return content;
    throw fileFault(line, 'A message of this prompt has no text as its `content`. Give it some, or remove it');
  });
  return texts.join('\n\n');
}

function labelsOf({ fields, lineOf }: Entry, warnings: Remark[]): string[] {
  return (isList(fields.labels) ? fields.labels : []).flatMap((given) => {
    const typed = typeof given === 'string' ? given : JSON.stringify(given);
    const label = isLabel(typed.toLowerCase()) ? typed.toLowerCase() : slugify(typed);
    const message = `The label "${typed}" ${label ? `becomes ${label}` : 'has no letter from a to z, and is left out'}`;
    if (label !== typed) warnings.push({ code: 'label_changed', line: lineOf('labels'), message });
    return label ? [label] : [];
  });
}
