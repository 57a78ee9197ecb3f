import { unescape } from 'node:querystring';
import { isList, isObject } from '#contract';
import type { LlmSettings } from '#server';
import { isText } from './exact-json.js';

const REDACTED = '[redacted]';

/** This many characters of a key in a row count as a leak. Ordinary text never matches so many. */
const MIN_MATCH_IN_REPLY = 12;
/** Errors often quote part of a key on purpose, so a shorter match counts there. */
const MIN_MATCH_IN_ERROR = 6;
/** The characters at each end of an abbreviated key, as in `sk-a***wxyz`. */
const ABBREVIATED_END = 4;

/** Query parameters that carry a key, such as `api-key`, `access_token` and Azure's `code`. */
const KEY_PARAMETER = /key|token|secret|pass|auth|sig|code/i;
/** Shorter query values stay visible, because hiding the `1` of `?v=1` would garble errors. */
const MIN_QUERY_VALUE = 8;

/**
 * Hides Skillog's keys to the LLM server wherever that server echoes them, whole or in part. The
 * keys are `SKILLOG_LLM_KEY` and any in the query of `--llm-url`. In errors, the rest of that query
 * is hidden too.
 */
export class KeyRedactor {
  private readonly inReplies: RegExp | undefined;
  private readonly inErrors: RegExp | undefined;

  constructor(server: Pick<LlmSettings, 'url' | 'key'> | undefined) {
    const query = server ? new URL(server.url).search : '';
    const parameters = parametersOf(query);
    const keysInQuery = parameters.filter(({ name }) => KEY_PARAMETER.test(name)).map(({ value }) => value);
    const keys = [server?.key ?? '', ...keysInQuery].filter((key) => key !== '');
    const longValues = parameters.map(({ value }) => value).filter((value) => value.length >= MIN_QUERY_VALUE);
    const queryTexts = [query, ...longValues].filter((text) => text !== '');
    this.inReplies = anyOf(keys.filter((key) => key.length >= MIN_MATCH_IN_REPLY).map(echoInReply));
    this.inErrors = anyOf([...keys.map(echoInError), ...queryTexts.map(escapeRegExp)]);
  }

  inError(text: string): string {
    return this.inErrors ? text.replace(this.inErrors, REDACTED) : text;
  }

  inReply(reply: unknown): unknown {
    const pattern = this.inReplies;
    return pattern ? mapTexts(reply, (text) => text.replace(pattern, REDACTED)) : reply;
  }
}

/** Rewrites every string of a JSON value, the names of fields included. */
export function mapTexts(value: unknown, map: (text: string) => string): unknown {
  if (isText(value)) return map(value);
  if (isList(value)) return value.map((item) => mapTexts(item, map));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [map(name), mapTexts(field, map)]));
}

/** Lists each parameter both as sent and decoded, because a server may echo either. */
function parametersOf(query: string): { name: string; value: string }[] {
  return query
    .slice(1)
    .split('&')
    .flatMap((parameter) => {
      const [name = ''] = parameter.split('=', 1);
      const sent = parameter.slice(parameter.indexOf('=') + 1);
      return [...new Set([sent, unescape(sent)])].map((value) => ({ name, value }));
    });
}

function echoInReply(key: string): string {
  return startingWith(substringsOf(key, MIN_MATCH_IN_REPLY).map(escapeRegExp), key);
}

function echoInError(key: string): string {
  // A key may hold words that an error uses too, so a short piece must not be all small letters.
  const shortPieces = substringsOf(key, MIN_MATCH_IN_ERROR).filter((piece) => /[^a-z]/.test(piece));
  const pieces = [key, ...substringsOf(key, MIN_MATCH_IN_REPLY), ...shortPieces].map(escapeRegExp);
  const headBeforeEllipsis = `${escapeRegExp(key.slice(0, ABBREVIATED_END))}(?=\\S{0,2}(?:[*…]|\\.\\.))`;
  const tailOnItsOwn = `(?<![a-z])${escapeRegExp(key.slice(-ABBREVIATED_END))}(?!\\w)`;
  return startingWith([...pieces, headBeforeEllipsis, tailOnItsOwn], key);
}

/** A pattern for one of `starts`, followed by any run of characters that occur in the key. */
const startingWith = (starts: string[], key: string) => `(?:${starts.join('|')})[${escapeRegExp(key)}]*`;

const substringsOf = (key: string, length: number) =>
  Array.from({ length: Math.max(key.length - length + 1, 0) }, (_, start) => key.slice(start, start + length));

const escapeRegExp = (text: string) => text.replace(/\W/g, '\\$&');

const anyOf = (patterns: string[]) => (patterns.length > 0 ? new RegExp(patterns.join('|'), 'g') : undefined);
