import { isList, isObject } from '#contract';
import type { Masker, Workload } from '#dlp';
import { type JsonToken, jsonTokensOf, parseExactly } from '../exact-json.js';

type Scalar = JsonToken & { text: string };

/** Masks a tool call's arguments. An LLM may write invalid JSON, which is masked as plain text. */
export const maskArguments = (json: string, masker: Masker): string =>
  parseExactly(json) === undefined ? maskBrokenJson(json, masker) : maskJson(json, masker);

/**
 * Masks the keys, strings and numbers of a valid JSON text, with their escapes undone as an LLM
 * would read them. Everything that is not masked keeps its exact spelling.
 */
export function maskJson(json: string, masker: Masker): string {
  const { scalars, outline } = outlineOf(json, masker.workload);
  const { params } = masker.mask({ message: undefined, params: new Map([['arguments', outline]]) });
  const texts = textsIn(params.get('arguments'), []);

  let masked = '';
  let copied = 0;
  scalars.forEach(({ start, end, text }, i) => {
    if (texts[i] === text) return;
    masked += json.slice(copied, start) + JSON.stringify(texts[i]);
    copied = end;
  });
  return masked + json.slice(copied);
}

function maskBrokenJson(json: string, masker: Masker): string {
  const unescaped = json.replace(/\\(?:u[\da-fA-F]{4}|["\\/])/g, (escape) => JSON.parse(`"${escape}"`) as string);
  const masked = masker.maskText(unescaped);
  return masked === unescaped ? json : masked;
}

/**
 * Lists the scalars of a JSON text, and builds an outline of it for the masker, in which
 * `{"a":1,"a":2}` becomes `[[{a: ['1']}, {a: ['2']}]]`. Each value stays under its keys, and
 * neither a repeated key nor a long number is lost, as it would be with `JSON.parse`.
 */
function outlineOf(json: string, workload: Workload): { scalars: Scalar[]; outline: unknown[] } {
  const scalars: Scalar[] = [];
  const outline: unknown[] = [];
  const colon = /\s*:/y;
  const outer: { members: unknown[]; values: unknown[] }[] = [];
  let level = { members: outline, values: outline };
  for (const { kind, start, end } of jsonTokensOf(json)) {
    if (kind === '{' || kind === '[') {
      const members: unknown[] = [];
      level.values.push(members);
      outer.push(level);
      level = { members, values: members };
    } else if (kind === '}' || kind === ']') {
      level = outer.pop() ?? level;
    } else {
      const text = kind === 'number' ? json.slice(start, end) : (JSON.parse(json.slice(start, end)) as string);
      workload.requireRoomForTexts(scalars.push({ kind, start, end, text }));
      colon.lastIndex = end;
      if (colon.test(json)) level.members.push({ [text]: (level.values = []) });
      else level.values.push(text);
    }
  }
  return { scalars, outline };
}

function textsIn(outline: unknown, texts: unknown[]): unknown[] {
  if (isObject(outline)) textsIn(Object.entries(outline), texts);
  else if (isList(outline)) outline.forEach((item) => textsIn(item, texts));
  else texts.push(outline);
  return texts;
}
