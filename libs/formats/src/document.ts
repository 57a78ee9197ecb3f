import { fileFault } from './file-skill.js';
import { type Head, isMapping, readFrontMatter, startsField } from './front-matter.js';
import { type SourceText, sourceTextAt } from './source-text.js';

const MAX_FRONT_MATTER_LINES = 5000;
const USUAL_FENCE = /^(|prompt|skill|markdown|md|ya?ml)$/i;

/** A file split into its front matter and its body. */
export interface Document extends Head {
  body: SourceText;
}

const isRule = (line = '') => line.trimEnd() === '---';
const isBlank = (line: string) => line.trim() === '';
const isBlankOrComment = (line: string) => isBlank(line) || line.startsWith('#');

export function readMarkdown(text: string): Document {
  const { lines, language = '' } = withoutOuterFence(text.split('\n'));
  const document = split(lines, isBlank);
  return USUAL_FENCE.test(language) ? document : { ...document, remarks: [language, ...document.remarks] };
}

/** How many characters `readMarkdown` may have to parse as YAML. It parses none itself. */
export function yamlLengthOf(text: string): number {
  const { lines } = withoutOuterFence(text.split('\n'));
  const { open, close } = rulesOf(lines, isBlank);
  return close === -1 ? 0 : lines.slice(open, close).join('\n').length;
}

/** Like `readMarkdown`, but `#` comments, such as a licence, may come before the front matter. */
export function readWithComments(text: string): Document {
  return split(text.split('\n'), isBlankOrComment);
}

/** The lines of `---` around what may be front matter. Each is -1 if it is missing. */
function rulesOf(lines: string[], mayPrecede: (line: string) => boolean): { open: number; close: number } {
  const open = lines.findIndex((line) => !mayPrecede(line));
  if (!isRule(lines[open]?.trimStart())) return { open: -1, close: -1 };
  return { open, close: lines.findIndex((line, index) => index > open && isRule(line)) };
}

function split(lines: string[], mayPrecede: (line: string) => boolean): Document {
  const allText = () => ({
    fields: new Map(),
    remarks: [],
    isAmbiguous: false,
    body: sourceTextAt(1, lines.join('\n')),
  });
  const { open, close } = rulesOf(lines, mayPrecede);
  if (open === -1) return allText();

  const inside = lines.slice(open + 1, close === -1 ? undefined : close);
  const first = inside.find((line) => !isBlankOrComment(line));
  // A leading `---` with no fields after it is a horizontal rule, and not front matter.
  const hasFields =
    first !== undefined &&
    (startsField(first.trimStart()) || (close !== -1 && (inside.some(startsField) || isMapping(inside))));
  if (!hasFields && (first !== undefined || close === -1)) return allText();
  if (close === -1)
    throw fileFault(open + 1, 'The front matter that starts here never ends. Add a line of --- after it');
  if (inside.length > MAX_FRONT_MATTER_LINES) {
    throw fileFault(open + 1, `The front matter has over ${MAX_FRONT_MATTER_LINES} lines. Shorten it`);
  }
  return {
    ...readFrontMatter(inside, open + 2),
    body: sourceTextAt(close + 2, lines.slice(close + 1).join('\n')),
  };
}

/** Blanks a code fence around the whole file, as left by copying it from a chat. */
function withoutOuterFence(lines: string[]): { lines: string[]; language?: string } {
  const first = lines.findIndex((line) => !isBlank(line));
  const last = lines.findLastIndex((line) => !isBlank(line));
  const [, fence, language = ''] = /^(`{3,})(\w*)$/.exec(lines[first]?.trim() ?? '') ?? [];
  const isWrapper = /^(prompt|skill)$/i.test(language) || isRule(lines[first + 1]);
  if (fence === undefined || !isWrapper || lines[last]?.trim() !== fence) return { lines };
  return { lines: lines.map((line, index) => (index === first || index === last ? '' : line)), language };
}
