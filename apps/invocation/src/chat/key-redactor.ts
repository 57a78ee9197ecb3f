import { unescape } from 'node:querystring';
import type { LlmSettings } from '#server';
import { isList, isObject, isText } from './exact-json.js';

const REDACTED = '[redacted]';

/** A reply is ordinary text, which does not share this many characters in a row with a key by chance. */
const PIECE_IN_REPLY = 12;
/** An error often quotes a key on purpose, so shorter pieces count there. */
const PIECE_IN_ERROR = 6;
/** The characters at each end of an abbreviated key, as in `sk-a***wxyz`. */
const ABBREVIATED_END = 4;

/** Names of query parameters that carry a key, such as `api-key`, `access_token` and Azure's `code`. */
const KEY_PARAMETER = /key|token|secret|pass|auth|sig|code/i;
/** Another parameter's value is hidden from this length on. Hiding the `1` of `?v=1` would garble every error. */
const MIN_QUERY_VALUE = 8;

/**
 * Hides Skillog's keys to the model server where that server echoes them, whole or in part. The keys are
 * `SKILLOG_LLM_KEY` and any in the query of `--llm-url`. Errors lose the rest of that query too.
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
    this.inReplies = anyOf(keys.filter((key) => key.length >= PIECE_IN_REPLY).map(echoInReply));
    this.inErrors = anyOf([...keys.map(echoInError), ...queryTexts.map(literal)]);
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

/** Lists each parameter twice if it has escapes, because a server may echo it as sent or decoded. */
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
  return startingWith(piecesOf(key, PIECE_IN_REPLY).map(literal), key);
}

function echoInError(key: string): string {
  // A key may be made of words that an error uses too, so a short piece needs more than lower-case letters.
  const shortPieces = piecesOf(key, PIECE_IN_ERROR).filter((piece) => /[^a-z]/.test(piece));
  const pieces = [key, ...piecesOf(key, PIECE_IN_REPLY), ...shortPieces].map(literal);
  const headBeforeEllipsis = `${literal(key.slice(0, ABBREVIATED_END))}(?=\\S{0,2}(?:[*…]|\\.\\.))`;
  const tailOnItsOwn = `(?<![a-z])${literal(key.slice(-ABBREVIATED_END))}(?!\\w)`;
  return startingWith([...pieces, headBeforeEllipsis, tailOnItsOwn], key);
}

/** An echo runs on from a known start for as long as its characters could be the key's. */
const startingWith = (starts: string[], key: string) => `(?:${starts.join('|')})[${literal(key)}]*`;

const piecesOf = (key: string, length: number) =>
  Array.from({ length: Math.max(key.length - length + 1, 0) }, (_, start) => key.slice(start, start + length));

const literal = (text: string) => text.replace(/\W/g, '\\$&');

const anyOf = (patterns: string[]) => (patterns.length > 0 ? new RegExp(patterns.join('|'), 'g') : undefined);
