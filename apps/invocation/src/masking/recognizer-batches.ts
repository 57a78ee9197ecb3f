import type { Finding, Recognized, Unrecognized } from '#dlp';

/** The recognizer's time and memory grow with a text, and it serves nobody else meanwhile. */
export const MAX_BATCH_LENGTH = 10_000;
/** The pieces of a long text overlap by this much, so a name at a cut is whole in one of them. */
const OVERLAP = 200;
/**
 * Up to this many pieces are sent separately, because the recognizer's findings in a text depend on
 * the text beside it. More are joined into batches.
 */
const FEW_PIECES = 32;
const SEPARATOR = '\n\n';

/**
 * Matches words with single spaces between them. A finding is split at line breaks and runs of
 * spaces, since such a run may stand for a value that was hidden from the recognizer.
 */
const PHRASE = /\S+(?: \S+)*/g;

interface Piece {
  /** The position of its text in the request's list. */
  index: number;
  /** Where it starts in that text. */
  from: number;
  text: string;
}

/** What is sent in one request. */
export interface Batch {
  text: string;
  /** `at` is where a piece starts in `text`. */
  pieces: { piece: Piece; at: number }[];
}

export function batchesOf(texts: Unrecognized[]): Batch[] {
  const pieces = texts
    .flatMap(({ redacted }, index) => piecesOf(redacted, index))
    .filter(({ text }) => /\p{L}/u.test(text));
  const batches: Batch[] = [];
  for (const piece of pieces) {
    const last = pieces.length > FEW_PIECES ? batches.at(-1) : undefined;
    if (last && last.text.length + SEPARATOR.length + piece.text.length <= MAX_BATCH_LENGTH) {
      last.pieces.push({ piece, at: last.text.length + SEPARATOR.length });
      last.text += SEPARATOR + piece.text;
    } else {
      batches.push({ text: piece.text, pieces: [{ piece, at: 0 }] });
    }
  }
  return batches;
}

/** Cuts at white space where there is any, since half a word can look like a name. */
function piecesOf(text: string, index: number): Piece[] {
  const afterSpace = (position: number) => position + text.slice(position, position + OVERLAP / 2).search(/\s/) + 1;
  const pieces: Piece[] = [];
  let from = 0;
  while (text.length - from > MAX_BATCH_LENGTH) {
    const end = afterSpace(from + MAX_BATCH_LENGTH - OVERLAP / 2);
    pieces.push({ index, from, text: text.slice(from, end) });
    from = afterSpace(end - OVERLAP);
  }
  return [...pieces, { index, from, text: text.slice(from) }];
}

/**
 * Takes findings in the offsets of their batches, and gives those of each text in its own offsets.
 */
export function findingsByText(texts: Unrecognized[], results: { batch: Batch; findings: Finding[] }[]): Recognized {
  const found = texts.map((): Finding[] => []);
  for (const { batch, findings } of results) {
    for (const { type, start, end } of findings) {
      for (const { 0: words, index } of batch.text.slice(start, end).matchAll(PHRASE)) {
        const owner = batch.pieces.findLast(({ at }) => at <= start + index);
        if (!owner || !/[\p{L}\p{N}]/u.test(words)) continue;
        const from = owner.piece.from + start + index - owner.at;
        found[owner.piece.index]?.push({ type, start: from, end: from + words.length });
      }
    }
  }
  return new Map(texts.map(({ text }, index) => [text, found[index] ?? []]));
}
