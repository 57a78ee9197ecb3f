import { WORD_CHARACTER } from '#dlp';

/*
 * LLMs do not always copy a mask exactly. `[EMAIL_1]` may come back unchanged, bare as `EMAIL_1`,
 * escaped for Markdown as `\[EMAIL\_1\]`, or in wide brackets as `【EMAIL_1】`. Each of these is a
 * "form" of the mask. Inside JSON each backslash is doubled, and a wide bracket may be a `\u`
 * escape.
 */

/** One or two backslashes. */
const ESCAPE = String.raw`\\\\?`;
const UNDERSCORE = `(?:${ESCAPE})?_`;
const NAME_PART = `(?:[A-Z0-9]|${UNDERSCORE})`;
const NAME = String.raw`[A-Z]${NAME_PART}{0,63}${UNDERSCORE}[1-9]\d{0,8}`;
const BRACKETS = [
  [String.raw`${ESCAPE}\[`, String.raw`${ESCAPE}\]`],
  [String.raw`\[`, String.raw`\]`],
  [String.raw`(?:[【［]|\\u3010|\\u[fF]{2}3[bB])`, String.raw`(?:[】］]|\\u3011|\\u[fF]{2}3[dD])`],
] as const;
/** A word boundary. It also holds after an escape such as `\n`, though that ends in a letter. */
const STARTS_TOKEN = String.raw`(?:(?<!${WORD_CHARACTER}|_)|(?<=\\[nrt]))`;
const ENDS_TOKEN = `(?!${WORD_CHARACTER}|${UNDERSCORE})`;

const FORMS = new RegExp(
  [...BRACKETS.map(([open, close]) => open + NAME + close), `(?=[A-Z])${STARTS_TOKEN}${NAME}${ENDS_TOKEN}`].join('|'),
  'gu',
);
const NAME_IN_FORM = new RegExp(NAME);
const PARTIAL_MASK = new RegExp(
  `(?:${BRACKETS.map(([open]) => open).join('|')}|${STARTS_TOKEN}(?=[A-Z])|(?=\\\\))` +
    String.raw`([A-Z]${NAME_PART}{0,73})?(${ESCAPE}(?:u[\da-fA-F]{0,3})?)?$`,
  'gu',
);
/** A form with every underscore escaped twice is shorter than this. */
const MAX_FORM_LENGTH = 240;

export interface WrittenMask {
  /** The mask in its standard form, such as `[EMAIL_1]`. */
  mask: string;
  /** The form that was written, as one of `[EMAIL_1]`, `EMAIL_1`, `\[EMAIL_1\]` and `【EMAIL_1】`. */
  form: string;
  start: number;
  end: number;
}

/** Finds the next text shaped like a mask. It does not check that the request has this mask. */
export function nextMaskIn(text: string, from: number): WrittenMask | undefined {
  FORMS.lastIndex = from;
  const match = FORMS.exec(text);
  if (!match) return undefined;
  const { 0: written, index: start } = match;
  const end = start + written.length;
  if (written.startsWith('[') && !written.includes('\\')) return { mask: written, form: written, start, end };
  const name = NAME_IN_FORM.exec(written.replace(/\\u.{4}/g, ''))?.[0].replaceAll('\\', '') ?? '';
  const form = /^[A-Z]/.test(written) ? name : /^\\*\[/.test(written) ? `\\[${name}\\]` : `【${name}】`;
  return { mask: `[${name}]`, form, start, end };
}

/** Yields each non-standard form in a text. `【EMAIL_1】` also counts as the bare `EMAIL_1`. */
export function* rewrittenFormsIn(text: string): Generator<{ mask: string; form: string }> {
  if (!/_\d/.test(text)) return;
  for (let found = nextMaskIn(text, 0); found; found = nextMaskIn(text, found.end)) {
    const { mask, form } = found;
    if (form !== mask) yield* [found, { mask, form: mask.slice(1, -1) }];
  }
}

/**
 * Finds a possible mask that the end of a chunk has cut off, such as `[EMA`, or a bare `EMAIL_1`
 * that may yet become `EMAIL_12`. Returns where it starts, or the text's length if there is none.
 */
export function startOfPartialMask(text: string, from: number, isNamePrefix: (name: string) => boolean): number {
  PARTIAL_MASK.lastIndex = Math.max(from, text.length - MAX_FORM_LENGTH);
  const match = PARTIAL_MASK.exec(text);
  if (!match) return text.length;
  const [, name = '', escape = ''] = match;
  return isNamePrefix(name.replaceAll('\\', '')) ? match.index : text.length - escape.length;
}
