import type { Fault, SkillContent, Warning } from '#api';
import { isList, isObject, pathTo } from '#contract';
import { findCredentials, scan } from '#dlp';
import { lineCounter } from '#template';
import { MAX_LISTED, refuseIfAny } from './listing.js';

const HIDDEN = '[secret]';
/** A fault may quote only the start of a long key, so a secret is known by its start. */
const HEAD = 16;
/** A path quotes less of a key than this. */
const KEY_START = 256;
const REST_OF_TOKEN = /[\w.~+/=-]*/y;

interface PlacedText {
  text: string;
  /** The keys and indexes that lead to it. */
  step: Step;
}

interface Step {
  key: string | number;
  parent: Step | undefined;
}

/** Every key and string, without recursion, since the depth may not have been checked. */
function textsOf(fields: object): PlacedText[] {
  const texts: PlacedText[] = [];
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

/** A key that is itself sensitive is not quoted. */
function pathOf(last: Step): string {
  const keys = [];
  for (let step: Step | undefined = last; step; step = step.parent) keys.push(step.key);
  return keys.reduceRight<string>(
    (path, key) => pathTo(path, scan(String(key).slice(0, KEY_START)).length > 0 ? '…' : key),
    '',
  );
}

/** Refuses fields, as texts or JSON, that hold a prefixed token of full length, a private key block or a JWT. */
export function checkSecrets(fields: Record<string, unknown>): void {
  const faults: Fault[] = [];
  for (const { text, step } of textsOf(fields)) {
    let path: string | undefined;
    const lineAt = lineCounter(text);
    for (const { kind, start } of findCredentials(text)) {
      path ??= faults.length < MAX_LISTED ? pathOf(step) : '';
      const message = `holds ${kind}, which the journal would keep; remove it, or override this with allowSecrets (--allow-secrets)`;
      faults.push({ path, line: lineAt(start), message });
    }
  }
  refuseIfAny('secret_in_template', faults);
}

/** One warning for each line and type. A skill's own text goes to the model unmasked. */
export function adviseOnSensitiveValues(content: SkillContent): Warning[] {
  const warnings = new Map<string, Warning>();
  for (const { text, step } of textsOf(content)) {
    const lineAt = lineCounter(text);
    // A default's name says what it is, as `password` does.
    const key = step.parent?.key === 'defaultParams' ? String(step.key) : '';
    let path: string | undefined;
    for (const { type, start } of scan(text, key)) {
      path ??= pathOf(step);
      const place = { path, line: lineAt(start) };
      const message = `This looks like a value of type ${type}. Everyone who can read the skill will see it; make it a parameter if it is real`;
      warnings.set(`${type} ${place.line} ${place.path}`, { code: 'sensitive_value', message, ...place });
      if (warnings.size === MAX_LISTED) return [...warnings.values()];
    }
  }
  return [...warnings.values()];
}

/** Takes a skill's secrets out of a fault or warning, which may quote a key, a name or an allowed value. */
export function redactorFor(content: SkillContent) {
  const secrets = textsOf(content).flatMap(({ text }) =>
    scan(text).flatMap(({ type, start, end }) =>
      type === 'SECRET' ? [text.slice(start, Math.min(end, start + HEAD))] : [],
    ),
  );
  const heads = new Set(secrets);
  const lengths = [...new Set(secrets.map(({ length }) => length))].sort((a, b) => b - a);
  const redact = (text: string): string => {
    if (heads.size === 0) return text;
    let shown = '';
    for (let at = 0; at < text.length;) {
      const length = lengths.find((it) => heads.has(text.slice(at, at + it)));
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
