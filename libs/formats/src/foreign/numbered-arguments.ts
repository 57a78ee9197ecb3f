import { type Span, spanOf } from '../source-text.js';
import type { CodeContext } from './code-context.js';

// Claude Code replaces `$N` only if the call has that many words, even in a price or a script. A
// template must decide once for all calls, so this file guesses which `$N` are arguments.

/** What comes after a price's first digit: digits, a magnitude, a range, a rate or a currency. */
const REST_OF_PRICE = String.raw`\w|[.,]\d|\+|[-–]\$?\d{2}|[-–]\d|\/(?:mo|month|day|week|hour|hr|year|yr|seat|user|[GT]B|\d\w*)\b| (?:million|billion|trillion|USD|dollars?)\b`;
/** What makes the next `$` literal, as in `$$1`, `\$1`, the cell `$B$3` and the price `US$5`. */
const BEFORE_LITERAL = String.raw`\$[A-Z]{0,3}|(?<!\\)\\|\b(?:US|CA|AU|NZ|HK|[ACRS])`;
/** A `$N` that is neither literal nor written as a price. */
const NUMBERED = new RegExp(String.raw`\$(?<!(?:${BEFORE_LITERAL})\$)(\d)(?!${REST_OF_PRICE})`, 'g');
const PRICE = /\$\d[.,]?\d/g;

/** Words around a `$N` that make it an amount of money, as in "a fee of $2" or "$1 a day". */
const MONEY_BEFORE =
  /\b(?:costs?|priced?|fees?|budget|pays?|paid|charged?|charges|worth|spen[dt]|tip|free|revenue|[AM]RR)(?: (?:of|is|at|only|just|about|under|over|you|tier|plan))*[\s:*(~]*$/i;
const MONEY_AFTER = /^(?: (?:cost|fees?|budget|per|each|an? (?:day|week|month|year))\b|\$(?!\d))/i;
/** "The price of $1" asks about an argument. */
const OF_A_THING = /\bthe \w+ of $/i;
const CONTEXT_CHARACTERS = 60;

export interface Numbered extends Span {
  digit: number;
  context: CodeContext;
}

/** What the rest of the file says about its arguments. */
export interface ArgumentClues {
  /** How many arguments `argument-hint` or `arguments` lists. */
  listed: number;
  /** Whether the text has `$ARGUMENTS`. */
  usesWhole: boolean;
  /** Whether the file is an Agent Skill. Most are guides that take no arguments. */
  isSkill: boolean;
  /** The digit of the first argument, if the tool or other syntax in the file settles it. */
  first?: 0 | 1;
}

export interface Numbering {
  first: number;
  accepted: Numbered[];
  /** The `$N` that stay text, though the source tool might have replaced them. */
  skipped: Numbered[];
}

export function numberingOf(text: string, contextAt: (offset: number) => CodeContext, clues: ArgumentClues): Numbering {
  const { listed, usesWhole } = clues;
  const all = Array.from(text.matchAll(NUMBERED), (match) => ({
    ...spanOf(match),
    digit: Number(match[1]),
    context: contextAt(match.index),
  }));
  const prices = Array.from(text.matchAll(PRICE)).filter(({ index }) => contextAt(index) === 'prose').length;
  const takesNone = listed === 0 && (usesWhole || (clues.isSkill && prices > 1));
  const outsideScripts = takesNone ? [] : all.filter(({ context }) => context !== 'script');
  // In a file with several prices and no hint, "Idle: $0" is another price.
  const isInPriceList = (it: Span) => listed === 0 && prices > 1 && /:[ *~]*$/.test(textBefore(text, it));
  const likely = outsideScripts.filter((it) => !readsAsAmount(text, it) && !isInPriceList(it));

  // A `$N` in prose is the best evidence of an argument. One in a code block or a table counts only
  // if the prose has none and a hint lists arguments. A command's shell block needs no hint: the
  // LLM runs it without arguments, so only the call could fill its $1.
  const inProse = likely.filter((it) => it.context === 'prose' && !startsTableCell(text, it));
  const elsewhere = listed > 0 ? likely : likely.filter(({ context }) => context === 'shell' && !clues.isSkill);
  const evidence = inProse.length > 0 || usesWhole ? inProse : elsewhere;
  const first = clues.first ?? (evidence.some(({ digit }) => digit === 0) ? 0 : 1);

  // Past the listed arguments, the numbers must have no gap: a lone $5 beside $1 is a price.
  const seen = new Set(evidence.map(({ digit }) => digit));
  let end = first + listed;
  while (seen.has(end)) end++;
  const isArgument = ({ digit }: Numbered) => digit >= first && digit < end;
  // "Budget: $2" is an argument after all if the hint lists a second one that nothing else uses.
  const isListedButUnseen = ({ digit }: Numbered) => digit < first + listed && !seen.has(digit) && !usesWhole;
  const meant = new Set(evidence.length > 0 ? likely.filter((it) => prices === 0 || !startsTableCell(text, it)) : []);
  const accepted = new Set(outsideScripts.filter((it) => isArgument(it) && (meant.has(it) || isListedButUnseen(it))));
  return { first, accepted: [...accepted], skipped: all.filter((it) => !accepted.has(it)) };
}

const textBefore = (text: string, { start }: Span) => text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);

const startsTableCell = (text: string, span: Span) => /\|[ *~`]*$/.test(textBefore(text, span));

function readsAsAmount(text: string, span: Span): boolean {
  const before = textBefore(text, span);
  const after = text.slice(span.end, span.end + CONTEXT_CHARACTERS);
  return (MONEY_BEFORE.test(before) && !OF_A_THING.test(before)) || MONEY_AFTER.test(after);
}
