import { MAX_TEMPLATE_BYTES } from '#call';
import { isList } from '#contract';
import { fileFault } from '../file-skill.js';
import { truncate } from '../naming.js';
import type { Entry } from './json-entries.js';

export const PRODUCTION = 'production';

const REFERENCE = /@@@langfusePrompt:([^\n]{0,1000}?)@@@/g;
const TARGET = /^name=([^|]+)\|(version|label)=([^|]+)$/;
const MAX_NESTING = 5;
const MAX_REFERENCES = 1000;
const MAX_QUOTED = 120;

/** The prompts of one Langfuse export by name, each with its versions from oldest to newest. */
export type Library = ReadonlyMap<string, Entry[]>;

const numberOf = ({ fields }: Entry) => (typeof fields.version === 'object' ? 0 : Number(fields.version) || 0);

export function libraryOf(entries: Entry[]): Library {
  const library = new Map<string, Entry[]>();
  for (const entry of entries) {
    const name = typeof entry.fields.name === 'string' ? entry.fields.name : '';
    const versions = library.get(name) ?? [];
    library.set(name, versions);
    versions.push(entry);
  }
  for (const versions of library.values()) versions.sort((a, b) => numberOf(a) - numberOf(b));
  return library;
}

export const typedLabelsOf = ({ fields: { labels } }: Entry): string[] =>
  (isList(labels) ? labels : []).map((label) => (typeof label === 'string' ? label : JSON.stringify(label)));

/** Replaces each `@@@langfusePrompt:name=rules|label=production@@@` with that prompt's text. */
export function expandReferences(prompt: string, library: Library, line: number): string {
  let references = 0;
  let copied = 0;
  const expand = (text: string, depth: number): string =>
    text.replace(REFERENCE, (_, target: string) => {
      const refusal = (why: string) => fileFault(line, `The reference to ${truncate(target, MAX_QUOTED)} ${why}`);
      const included = find(library, target)?.fields.prompt;
      if (typeof included !== 'string') {
        throw refusal('names no text prompt in this file. Export the two together, with all their versions');
      }
      if (depth === MAX_NESTING) throw refusal(`is circular, or over ${MAX_NESTING} deep. Put text in its place`);
      copied += included.length;
      if (++references > MAX_REFERENCES || copied > MAX_TEMPLATE_BYTES) {
        throw refusal('makes the prompt too large. Refer to fewer or shorter prompts');
      }
      return expand(included, depth + 1);
    });
  return expand(prompt, 0);
}

function find(library: Library, target: string): Entry | undefined {
  const [, name = '', by, value = ''] = TARGET.exec(target) ?? [];
  const versions = by === undefined ? [] : (library.get(name) ?? []);
  if (by === 'version') return versions.find((entry) => numberOf(entry) === Number(value));
  const isWanted = (label: string) => label.toLowerCase() === value.toLowerCase();
  const labelled = versions.findLast((entry) => typedLabelsOf(entry).some(isWanted));
  return labelled ?? (value === 'latest' ? versions.at(-1) : undefined);
}
