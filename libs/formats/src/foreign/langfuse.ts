import { isLabel } from '#api';
import { isList, isObject } from '#contract';
import { fieldsThatDiffer, LIVE, MAX_LABELS } from '#domain';
import { warnOfSettings } from '../common-fields.js';
import {
  catchRefusal,
  type Diagnostic,
  fileFault,
  type FileSkill,
  type FileVersion,
  type ReadResult,
} from '../file-skill.js';
import { parameterName, slugify } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import { spanOf, warnAtLines } from '../source-text.js';
import { convertVersion, warnOfBraces } from './conversion.js';
import { type Entry, keysInUse } from './json-entries.js';
import { expandReferences, type Library, libraryOf, PRODUCTION, typedLabelsOf } from './langfuse-library.js';
import { namesUserText, type Parameter, requiredText, textParameter } from './parameters.js';

const VARIABLE = /\{\{\s*([\p{L}_][\p{L}\p{M}\p{Nd}_-]*)\s*\}\}/gu;

/** One skill for each name, with that name's entries as its versions. */
export function readLangfuse(entries: Entry[]): ReadResult[] {
  const library = libraryOf(entries);
  return [...library.keys()].flatMap((name) => catchRefusal(slugify(name) || null, () => [readPrompt(name, library)]));
}

function readPrompt(name: string, library: Library): FileSkill {
  const entries = library.get(name) ?? [];
  const slugOrigin = { line: entries[0]?.lineOf('name') ?? 1, advice: 'change `name`' };
  const { slug, fallbackSlugs, warnings } = chooseSlug([name], slugOrigin);
  const versions: FileVersion[] = [];
  const labelled = new Map<string, FileVersion>();

  for (const entry of entries) {
    const read = readVersion(slug, name, entry, library);
    const previous = versions.at(-1);
    // Langfuse also makes a version when only the LLM's settings change. Those are merged here.
    const isSame = previous && fieldsThatDiffer(previous.content, read.version.content).length === 0;
    const version = isSame ? previous : read.version;
    if (!isSame) versions.push(version);
    for (const label of labelsOf(entry, warnings)) labelled.set(label, version);
    warnings.push(...read.warnings);
  }

  // Langfuse serves `production` to a caller who names no label, as Skillog serves `live`.
  const production = labelled.get(PRODUCTION);
  warnings.push(...warnOfLive(slug, labelled, versions, slugOrigin.line));
  if (production) labelled.set(LIVE, production);
  if (labelled.size > MAX_LABELS)
    throw fileFault(slugOrigin.line, `A skill has at most ${MAX_LABELS} labels. Remove some`);
  for (const [label, version] of labelled) version.labels.push(label);

  // Versions tend to repeat the same warnings, so only the newest of each is kept.
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  return { slug, slugOrigin, fallbackSlugs, versions, warnings: [...distinct.values()] };
}

function warnOfLive(
  slug: string,
  labelled: Map<string, FileVersion>,
  versions: FileVersion[],
  line: number,
): Diagnostic[] {
  const production = labelled.get(PRODUCTION);
  if (production && (labelled.get(LIVE) ?? versions.at(-1)) !== production) {
    const message = `The version labelled ${PRODUCTION} gets the label ${LIVE}, so /${slug} calls it and not a newer one`;
    return [{ code: 'production_not_latest', line, message }];
  }
  if (production || (versions.length === 1 && labelled.size === 0)) return [];
  const message = `No version is labelled ${PRODUCTION}, so /${slug} calls the one labelled ${LIVE}, or else the newest`;
  return [{ code: 'no_production', line, message }];
}

function readVersion(slug: string, name: string, { fields, lineOf }: Entry, library: Library) {
  const line = lineOf('prompt');
  const { text: joined, placeholders } = textOf(fields.prompt, line);
  const body = { text: expandReferences(joined, library, line), fileLine: () => line };
  const substitutions = Array.from(body.text.matchAll(VARIABLE), (match) => ({
    ...spanOf(match),
    name: match[1] ?? '',
  }));
  // In a chat with no user message, the user's text arrives through a placeholder. The variables
  // are then settings, and typed text should not fill them.
  const lacksUserTurn = placeholders.size > 0 && !hasUserMessage(fields.prompt);
  const parameterOf = (name: string): Parameter =>
    placeholders.has(name)
      ? { ...textParameter(name), byNameOnly: true }
      : { ...requiredText(name), byNameOnly: lacksUserTurn && !namesUserText(name) };
  const parameters = new Map(substitutions.map(({ name }) => [name, parameterOf(name)]));
  const lines = { name: lineOf('name') };
  const { version, warnings } = convertVersion({ slug, name, body, substitutions, parameters, lines });

  const warnIf = (applies: boolean, code: string, message: string) => warnAtLines(applies ? [line] : [], code, message);
  const unfilled = `Nothing fills the placeholder ${[...placeholders].join(', ')}: it is empty unless a call names it`;
  warnings.push(
    ...warnIf(isList(fields.prompt), 'roles_dropped', 'The messages are joined: a skill is one user message'),
    ...warnIf(placeholders.size > 0, 'system_variable', unfilled),
    ...warnIf(
      body.text !== joined,
      'reference_copied',
      "Another prompt's text is copied in, and will not follow that prompt's edits",
    ),
    ...warnOfBraces(body, substitutions),
    ...warnOfSettings(keysInUse(fields, ['config', 'tags']), line),
  );
  return { version, warnings };
}

const hasUserMessage = (prompt: unknown) =>
  isList(prompt) && prompt.some((message) => isObject(message) && message.role === 'user');

/** Joins a chat's messages. A placeholder for a list of messages becomes a variable. */
function textOf(prompt: unknown, line: number): { text: string; placeholders: Set<string> } {
  const placeholders = new Set<string>();
  if (typeof prompt === 'string') return { text: prompt, placeholders };
  if (!isList(prompt)) throw fileFault(line, 'This entry has no `prompt`. Give it text, or a list of messages');
  const texts = prompt.map((message) => {
    const { type, name, content } = isObject(message) ? message : {};
    if (type === 'placeholder' && typeof name === 'string') {
      placeholders.add(parameterName(name));
      return `{{${parameterName(name)}}}`;
    }
    if (typeof content === 'string') return content;
    throw fileFault(line, 'A message of this prompt has no text as its `content`. Give it some, or remove it');
  });
  return { text: texts.join('\n\n'), placeholders };
}

function labelsOf(entry: Entry, warnings: Diagnostic[]): string[] {
  return typedLabelsOf(entry).flatMap((typed) => {
    const label = isLabel(typed.toLowerCase()) ? typed.toLowerCase() : slugify(typed);
    const message = `The label "${typed}" ${label ? `becomes ${label}` : 'has no letter from a to z, and is left out'}`;
    if (label !== typed) warnings.push({ code: 'label_changed', line: entry.lineOf('labels'), message });
    return label ? [label] : [];
  });
}
