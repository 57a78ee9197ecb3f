import { fileFault } from './file-skill.js';
import { type FrontMatter, readFrontMatter, startsField } from './front-matter.js';
import { type Passage, passageAt } from './passage.js';

const MAX_FRONT_MATTER_LINES = 5000;

/** A file of front matter and text. */
export interface Document {
  fields: FrontMatter;
  body: Passage;
}

const isRule = (line = '') => line.trimEnd() === '---';
const isBlank = (line: string) => line.trim() === '';
const isBlankOrComment = (line: string) => isBlank(line) || line.startsWith('#');

export function readMarkdown(text: string): Document {
  return split(unwrapped(text.split('\n')), isBlank);
}

/** `#` lines, such as a licence, may stand before the front matter. */
export function readCommented(text: string): Document {
  return split(text.split('\n'), isBlankOrComment);
}

function split(lines: string[], mayPrecede: (line: string) => boolean): Document {
  const allText = () => ({ fields: new Map(), body: passageAt(1, lines.join('\n')) });
  const open = lines.findIndex((line) => !mayPrecede(line));
  if (!isRule(lines[open]?.trimStart())) return allText();

  const close = lines.findIndex((line, index) => index > open && isRule(line));
  const inside = lines.slice(open + 1, close === -1 ? undefined : close);
  const first = inside.find((line) => !isBlankOrComment(line));
  // Markdown may also begin with a horizontal rule.
  const hasFields =
    first !== undefined && (startsField(first.trimStart()) || (close !== -1 && inside.some(startsField)));
  if (!hasFields && (first !== undefined || close === -1)) return allText();
  if (close === -1)
    throw fileFault(open + 1, 'The front matter that starts here never ends. Add a line of --- after it');
  if (inside.length > MAX_FRONT_MATTER_LINES) {
    throw fileFault(open + 1, `The front matter has over ${MAX_FRONT_MATTER_LINES} lines. Shorten it`);
  }
  return { fields: readFrontMatter(inside, open + 2), body: passageAt(close + 2, lines.slice(close + 1).join('\n')) };
}

/** Empties the two lines of a code fence around the whole file, which a copy from a chat leaves behind. */
function unwrapped(lines: string[]): string[] {
  const first = lines.findIndex((line) => !isBlank(line));
  const last = lines.findLastIndex((line) => !isBlank(line));
  const [, fence, language = ''] = /^(`{3,})(\w*)$/.exec(lines[first]?.trim() ?? '') ?? [];
  const isWrapper = /^(prompt|skill)$/i.test(language) || isRule(lines[first + 1]);
  if (fence === undefined || !isWrapper || lines[last]?.trim() !== fence) return lines;
  return lines.map((line, index) => (index === first || index === last ? '' : line));
}
