/** What a template means: literal text, and the places where values go. */
export type Piece = { kind: 'text'; text: string } | { kind: 'placeholder'; name: string };

/** A range of a template's source. An `escape` is literal text that is written with backslashes. */
export type Part = (Piece | { kind: 'escape'; text: string }) & { start: number; end: number };

const NAME = String.raw`[\p{L}\p{Nd}_-][\p{L}\p{M}\p{Nd}_-]*`;
const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');
const PLACEHOLDER = new RegExp(String.raw`\{\{ *(${NAME}) *\}\}`, 'gu');

export const isPlaceholderName = (name: string): boolean => WHOLE_NAME.test(name);

/**
 * Splits a template into parts. Backslashes matter only right before a placeholder: `\{{x}}` is the
 * literal text `{{x}}`, and `\\{{x}}` is one backslash and then the value.
 */
export function parseTemplate(template: string): Part[] {
  const parts: Part[] = [];
  let done = 0;
  const takeText = (end: number) => {
    if (end > done) parts.push({ kind: 'text', text: template.slice(done, end), start: done, end });
  };

  for (const { 0: spelling, 1: name = '', index } of template.matchAll(PLACEHOLDER)) {
    const backslashes = backslashesBefore(template, index);
    const start = index - backslashes;
    const end = index + spelling.length;
    const kept = '\\'.repeat(Math.floor(backslashes / 2));
    takeText(start);
    if (backslashes % 2 === 1) {
      parts.push({ kind: 'escape', text: kept + spelling, start, end });
    } else {
      if (backslashes > 0) parts.push({ kind: 'escape', text: kept, start, end: index });
      parts.push({ kind: 'placeholder', name, start: index, end });
    }
    done = end;
  }
  takeText(template.length);
  return parts;
}

/** Lists the names of the unescaped placeholders, each once, in order of first use. */
export function placeholdersOf(template: string): string[] {
  return [...new Set(parseTemplate(template).flatMap((part) => (part.kind === 'placeholder' ? [part.name] : [])))];
}

/** Returns the template's text without its placeholders. Each character stays on its line. */
export function staticTextOf(template: string): string {
  return parseTemplate(template)
    .map((part) => (part.kind === 'placeholder' ? '' : part.text))
    .join('');
}

/** Writes a template that compiles to exactly `text`. With placeholders, use `writeTemplate`. */
export function escapeTemplate(text: string): string {
  return text.replace(
    PLACEHOLDER,
    (spelling, _name, index: number) => '\\'.repeat(backslashesBefore(text, index) + 1) + spelling,
  );
}

/** Writes a template with exactly these pieces. It is the inverse of `parseTemplate`. */
export function writeTemplate(pieces: Iterable<Piece | Part>): string {
  let template = '';
  // Neighbouring texts are escaped as one, since together they may spell a placeholder.
  let text = '';
  for (const piece of pieces) {
    if (piece.kind !== 'placeholder') {
      text += piece.text;
      continue;
    }
    if (!isPlaceholderName(piece.name)) throw new RangeError(`"${piece.name}" cannot be the name of a placeholder`);
    template += `${escapeTemplate(text)}${'\\'.repeat(backslashesBefore(text, text.length))}{{${piece.name}}}`;
    text = '';
  }
  return template + escapeTemplate(text);
}

function backslashesBefore(text: string, index: number): number {
  let start = index;
  while (text[start - 1] === '\\') start--;
  return index - start;
}

/** Builds a function from an offset to its line number. Offsets must come in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    while (lineEnd !== -1 && lineEnd < offset) {
      line++;
      lineEnd = text.indexOf('\n', lineEnd + 1);
    }
    return line;
  };
}
