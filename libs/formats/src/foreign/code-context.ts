import { codeBlocksOf, type Span } from '../source-text.js';

/**
 * What surrounds a `$1`. In a `script` it belongs to the code, as an awk field, an SQL parameter, a
 * regex group or a shell function's argument. Other fenced code is `shell` if its fence names a
 * shell, and otherwise `block`.
 */
export type CodeContext = 'prose' | 'block' | 'shell' | 'script';

const CONTEXTS: CodeContext[] = ['prose', 'block', 'shell', 'script'];

const SHELL_LANGUAGE = /^((ba|z)?sh|shell|console)$/;
/** In these languages, `$1` has a meaning of its own. */
const SCRIPT_LANGUAGE =
  /^(\w*sql|g?awk|perl|pl|php|ruby|rb|[jt]sx?|[cm]js|javascript|typescript|go|rust|java|kotlin|swift|csharp|nginx|apache|htaccess|regex|(la)?tex)$/;
/** A shell script that is run with arguments of its own. */
const WHOLE_SCRIPT = /^[ \t]*(#!|shift\b|set --)|\bgetopts\b|\$#|\bBASH_SOURCE\b/m;

const PROGRAM_RUNNER = String.raw`\b(?:[gmn]?awk|perl|ruby|(?:ba|z)?sh -c|rename(?=(?: -\w{1,20}){0,4} 's\W))`;
const SHELL_GAP = String.raw`(?:[ \t]|\\\n){1,80}`;
const SHELL_WORD = String.raw`(?:[^\s'"\x60\\]|\\.|'[^'\n]{0,200}'|"[^"\n]{0,200}"){1,80}`;
const SHELL_OPTION = `${SHELL_GAP}-${SHELL_WORD}(?:${SHELL_GAP}(?!-)${SHELL_WORD})?`;

/** Patterns for code, inside or outside a fence. Their bounded repeats keep the search linear. */
const SCRIPT_PATTERNS = [
  // A quoted program, as in awk -F',' '$1 > 3'. Only options may come before it, so "use awk on $1,
  // it's big" is prose.
  new RegExp(`${PROGRAM_RUNNER}(?:${SHELL_OPTION}){0,8}${SHELL_GAP}(?:-\\w{1,8})?'[^']{0,4000}'`, 'g'),
  /\{ ?print[^{}\n]{0,200}\}/g,
  // A shell function, on one line or up to the brace at its own indentation.
  /(?:\w ?\(\)|\bfunction [\w-]{1,80}) ?\{[^\n]{0,400}[; ]\}/g,
  /^([ \t]{0,40})(?:function [\w-]{1,80}(?: ?\(\))?|[\w-]{1,80} ?\(\))\s?\{[ \t]*\n[^]{0,4000}?\n\1\}/gm,
  // SQL. AND and SET may be capitals for emphasis, so they need a comparison or an assignment.
  /\b(?:WHERE|VALUES)\b[^`\n]{0,200}(?:[=<>(,] ?|LIKE )\$\d/g,
  /\b(?:AND|SET) [\w.()"]{1,80}(?: ?[=<>!]| I?LIKE | IN ?\()[^`\n]{0,200}\$\d/g,
  /\b(?:where \w{1,80} ?=|values ?\(|LIMIT|OFFSET) ?\$\d(?:, ?\$\d)*/g,
  /(?:\.(?:replace(?:All)?|gsub|sub)|\bpreg_replace)\([^`\n]{0,400}\)/g,
  /\b(?:RewriteRule|rewrite \^)[^`\n]{0,400}/g,
  /(?:\b(?:dirname|basename) "?|\b[Uu]sage: )\$0/g,
];

/** Returns a function that gives the `CodeContext` of any offset in a Markdown text. */
export function codeContextsOf(text: string): (offset: number) => CodeContext {
  const marks = new Uint8Array(text.length);
  const mark = ({ start, end }: Span, context: CodeContext) => marks.fill(CONTEXTS.indexOf(context), start, end);
  for (const block of codeBlocksOf(text)) {
    const isScript = SCRIPT_LANGUAGE.test(block.language) || WHOLE_SCRIPT.test(text.slice(block.start, block.end));
    mark(block, isScript ? 'script' : SHELL_LANGUAGE.test(block.language) ? 'shell' : 'block');
  }
  for (const pattern of SCRIPT_PATTERNS) {
    for (const { index, 0: code } of text.matchAll(pattern)) mark({ start: index, end: index + code.length }, 'script');
  }
  return (offset) => CONTEXTS[marks[offset] ?? 0] ?? 'prose';
}
