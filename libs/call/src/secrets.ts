import type { Fault, SkillContent, Warning } from '#api';
import { isList, isObject, MAX_FAULTS, pathTo } from '#contract';
import { findCredentials, scan } from '#dlp';
import { lineCounter } from '#template';

const HIDDEN = '[secret]';
/** A secret is recognized by this many first characters, since a fault may quote only those. */
const PREFIX_LENGTH = 16;
/** Only this much of a key is scanned, because a path quotes even less of it. */
const KEY_START = 256;
const REST_OF_TOKEN = /[\w.~+/=-]*/y;

/** One key or index of the path to a text. */
interface Step {
  key: string | number;
  parent: Step | undefined;
}

/** Lists every key and string. It does not recurse, since the depth may be unchecked. */
function textsOf(fields: object) {
  const texts: { text: string; step: Step }[] = [];
  const queue = Object.entries(fields).map(([key, value]): [Step, unknown] => [{ key, parent: undefined }, value]);
  for (const [step, value] of queue) {
    if (typeof value === 'string') texts.push({ text: value, step });
    if (isList(value)) value.forEach((item, key) => queue.push([{ key, parent: step }, item]));
    for (const [key, item] of isObject(value) ? Object.entries(value) : []) {
      texts.push({ text: key, step });
      queue.push([{ key, parent: step }, item]);
    }
  }
  return texts;
}

/** Writes the path to a text, with `…` in place of any key that is itself sensitive. */
function pathOf(last: Step): string {
  const keys = [];
  for (let step: Step | undefined = last; step; step = step.parent) keys.push(step.key);
  return keys.reduceRight<string>(
    (path, key) => pathTo(path, scan(String(key).slice(0, KEY_START)).length > 0 ? '…' : key),
    '',
  );
}

export const messageOfSecret = (kind: string): string =>
  `holds ${kind}, which the journal would keep; remove it, or override this with allowSecrets (--allow-secrets)`;

export function secretFaults(fields: Record<string, unknown>): Fault[] {
  const faults: Fault[] = [];
  for (const { text, step } of textsOf(fields)) {
    let path: string | undefined;
    const lineAt = lineCounter(text);
    for (const { kind, start } of findCredentials(text)) {
      path ??= faults.length < MAX_FAULTS ? pathOf(step) : '';
      faults.push({ path, line: lineAt(start), message: messageOfSecret(kind) });
    }
  }
  return faults;
}

/** The list of files reaches no LLM, and its thousands of hashes would be slow to scan. */
const withoutFiles = ({ files, original, ...rest }: SkillContent) => rest;

/** Warns of sensitive values in a skill's own text, which reaches the LLM unmasked. */
export function adviseOnSensitiveValues(content: SkillContent): Warning[] {
  const warnings = new Map<string, Warning>();
  for (const { text, step } of textsOf(withoutFiles(content))) {
    const lineAt = lineCounter(text);
    // A default is scanned with its name, because a name such as `password` says what it is.
    const key = step.parent?.key === 'defaultParams' ? String(step.key) : '';
    let path: string | undefined;
    for (const { type, start } of scan(text, key)) {
      path ??= pathOf(step);
      const place = { path, line: lineAt(start) };
      const message = `This looks like a value of type ${type}. Everyone who can read the skill will see it; make it a parameter if it is real`;
      warnings.set(`${type} ${place.line} ${place.path}`, { code: 'sensitive_value', message, ...place });
      if (warnings.size === MAX_FAULTS) return [...warnings.values()];
    }
  }
  return [...warnings.values()];
}

/** Builds a function that removes a skill's secrets from a fault or warning that quotes them. */
export function redactorFor(content: SkillContent) {
  const secrets = textsOf(withoutFiles(content)).flatMap(({ text }) =>
    scan(text).flatMap(({ type, start, end }) =>
      type === 'SECRET' ? [text.slice(start, Math.min(end, start + PREFIX_LENGTH))] : [],
    ),
  );
  const prefixes = new Set(secrets);
  const lengths = [...new Set(secrets.map(({ length }) => length))].sort((a, b) => b - a);
  const redact = (text: string): string => {
    if (prefixes.size === 0) return text;
    let shown = '';
    for (let at = 0; at < text.length;) {
      const length = lengths.find((it) => prefixes.has(text.slice(at, at + it)));
      shown += length ? HIDDEN : text.charAt(at);
      REST_OF_TOKEN.lastIndex = at + (length ?? 0);
      at = length && REST_OF_TOKEN.test(text) ? REST_OF_TOKEN.lastIndex : at + 1;
    }
    return shown;
  };
  return <T extends { message: string; path?: string }>(said: T): T => ({
    ...said,
    message: redact(said.message),
    ...(said.path !== undefined && { path: redact(said.path) }),
  });
}
