import { type Fault, refusalOf } from '#api';
import { lineCounter } from '#template';
import { fileFault } from '../file-skill.js';
import { parameterName, truncate } from '../naming.js';
import type { SourceText, Span } from '../source-text.js';
import type { Substitution } from './parameters.js';

const MAX_CONSTRUCTS_NAMED = 5;
const MAX_QUOTED = 40;

const VARIABLE = /^(?:&\s*|json\s+)?(?:this[./]|\.\/)?([\p{L}\p{N}_$-]+(?:[./][\p{L}\p{N}_$-]+)*)(?:\s+indent=\d+)?$/u;
const ROLE_MARKER = /^(?:role|section)\s+\S+$/;
const LOGIC: [RegExp, string][] = [
  [/^(?:#?>)/, 'a partial'],
  [/^(?:[#^/{]|else\b)/, 'a block'],
  [/^history$/, 'the chat history'],
  [/^media\s/, 'media'],
  [/(?:^|[\s=(])@/, 'an @ variable'],
  [/^this$/, 'the whole input'],
];

export interface Expressions {
  substitutions: Substitution[];
  /** For each parameter, the keys that lead to it in the input: `user_name` for `{{user.name}}`. */
  paths: Map<string, string[]>;
  /** The lines of the `role` and `section` markers that were dropped. */
  dividers: number[];
}

/**
 * Finds the variables and comments of a Handlebars template, and refuses blocks, helpers and
 * partials. Handlebars' own parser takes seconds on a few thousand nested blocks, and cannot name
 * the construct in a template that does not parse.
 */
export function readExpressions({ text, fileLine }: SourceText): Expressions {
  const found: Expressions = { substitutions: [], paths: new Map(), dividers: [] };
  const faults: Fault[] = [];
  const lineAt = lineCounter(text);
  let done: number;
  for (let open = text.indexOf('{{'); open !== -1; open = text.indexOf('{{', done)) {
    const line = fileLine(lineAt(open));
    if (text[open - 1] === '\\') {
      found.substitutions.push({ start: open - 1, end: open });
      done = open + 2;
      if (text[open - 2] !== '\\') continue;
    }
    const { end, inner } = expressionAt(text, open, line);
    const isComment = inner.startsWith('!');
    const logic = LOGIC.find(([pattern]) => pattern.test(inner))?.[1];
    const path = logic ? undefined : VARIABLE.exec(inner)?.[1]?.split(/[./]/);
    const name = path && parameterName(path.join('_'));
    if (name) found.paths.set(name, path);
    else if (ROLE_MARKER.test(inner)) found.dividers.push(line);
    else if (!isComment && !/^(\/|else\b)/.test(inner)) faults.push(logicFault(inner, logic, line));
    else if (!isComment && faults.length === 0) faults.push(logicFault(inner, logic, line));

    const span = spanWithWhiteSpace(text, open, end, name === undefined);
    const start = Math.max(span.start, found.substitutions.at(-1)?.end ?? 0);
    found.substitutions.push({ start, end: span.end, name });
    done = span.end;
  }
  if (faults.length > 0) throw refusalOf('invalid_request', faults.slice(0, MAX_CONSTRUCTS_NAMED));
  return found;
}

function logicFault(inner: string, construct: string | undefined, line: number): Fault {
  const quoted = `{{${truncate(inner.replace(/\s+/g, ' '), MAX_QUOTED)}}}`;
  const message = `${quoted} needs logic (${construct ?? 'a helper'}), which a skill cannot hold. Put text or a plain {{variable}} in its place`;
  return { path: '', line, message };
}

function expressionAt(text: string, open: number, line: number): { end: number; inner: string } {
  const opening = /^\{\{~?(!--|\{)?/.exec(text.slice(open, open + 6))?.[1];
  const closing = opening === '!--' ? /--~?\}\}/g : opening === '{' ? /\}~?\}\}/g : /~?\}\}/g;
  closing.lastIndex = open + 2;
  const close = closing.exec(text);
  if (!close) throw fileFault(line, 'This {{ is never closed. Close it, or write \\{{ to keep it as text');
  return {
    end: closing.lastIndex,
    inner: text
      .slice(open + 2, close.index)
      .replace(/^~?\{?/, '')
      .trim(),
  };
}

/**
 * Widens an expression by the white space that Handlebars removes with it: all of it beside a `~`,
 * and the whole line if a dropped expression, such as a comment, is alone on it.
 */
function spanWithWhiteSpace(text: string, open: number, close: number, isDropped: boolean): Span {
  const widen = (left: RegExp | false, right: RegExp | false) => {
    let [start, end] = [open, close];
    while (left && left.test(text.charAt(start - 1))) start--;
    while (right && right.test(text.charAt(end))) end++;
    return { start, end };
  };
  const tildes = widen(text[open + 2] === '~' && /\s/, text[close - 3] === '~' && /\s/);
  const { start, end } = widen(/[ \t]/, /[ \t]/);
  const isAlone = (text[start - 1] ?? '\n') === '\n' && (text[end] ?? '\n') === '\n';
  if (!isDropped || !isAlone) return tildes;
  return { start: Math.min(start, tildes.start), end: Math.min(text.length, Math.max(end + 1, tildes.end)) };
}
