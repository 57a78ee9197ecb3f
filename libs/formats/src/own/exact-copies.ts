// What agents read in an exported file does not always tell the skill exactly. The file then has an
// exact copy under `metadata`, which is used for as long as the part that it stands for is not edited.
import type { JsonObject } from '#api';
import { frontMatterValue } from '#call';
import { isObject } from '#contract';
import { readArguments, type Signature, writeArguments } from '../agent-arguments.js';
import { ARGUMENT_KEYS, declaredNames } from '../foreign/arguments.js';
import { REMARKS_KEY } from '../kept-fields.js';
import { commentsOf, otherFieldsOf } from '../skill-md.js';
import { bodyOf, type Extras, isMetadataKey } from './layout.js';

export const isSame = (a: JsonObject, b: JsonObject): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The front matter that is read from a skill's exported file, leaving aside Skillog's own keys. */
export function shownFrontMatterOf(skill: Signature): JsonObject {
  const isShown = ([key, value]: [string, unknown]) =>
    !isMetadataKey(key) || (isObject(value) && Object.keys(value).length > 0);
  const comments = commentsOf(skill);
  return {
    ...Object.fromEntries(Object.entries(otherFieldsOf(skill)).filter(isShown)),
    ...(comments.length > 0 && { [REMARKS_KEY]: comments.join('\n') }),
  };
}

/** The skill's front matter, given what its file shows. Keys that the export derived are not kept. */
export function frontMatterFrom(shown: JsonObject, skill: Signature, copy?: JsonObject): JsonObject {
  const without = (keys: string[]) => Object.fromEntries(Object.entries(shown).filter(([key]) => !keys.includes(key)));
  const candidates = [...(copy ? [copy] : []), without(ARGUMENT_KEYS), without(['arguments'])];
  return candidates.find((frontMatter) => isSame(shownFrontMatterOf({ ...skill, frontMatter }), shown)) ?? shown;
}

/** The template of a body with `$` arguments. */
export function agentTemplateOf(body: string, shown: JsonObject, skill: Signature, extras: Extras): string {
  const { template } = extras;
  if (template !== undefined && writeArguments(bodyOf(template).body, skill) === body) return template;
  const declared = declaredNames(frontMatterValue({ frontMatter: shown }, 'arguments'));
  return padded(readArguments(body, skill.inputSchema, declared), extras);
}

/** The template of a body with `{{placeholders}}`. */
export function templateOf(body: string, extras: Extras): string {
  return extras.template !== undefined && bodyOf(extras.template).body === body
    ? extras.template
    : padded(body, extras);
}

function padded(body: string, extras: Extras): string {
  const text = (extras.before ?? '') + body + (extras.after ?? '');
  return extras['line-ends'] === 'crlf' ? text.replaceAll('\n', '\r\n') : text;
}
