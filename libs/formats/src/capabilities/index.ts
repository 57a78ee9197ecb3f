// Finds what an agent may run or be allowed to do because of a skill. It reads the very bytes that
// an install writes, and errs on the side of showing too much. The console loads it, so it uses nothing of Node.
import { parse } from 'yaml';
import { decodeText } from '#text';
import { isSkillMd } from '../naming.js';

export interface Capability {
  kind: 'script' | 'settings' | 'skill' | 'command' | 'hooks' | 'tools';
  path: string;
  /** The command or the front matter. A file that counts as a whole has none. */
  text?: string;
}

interface FolderFile {
  path: string;
  executable: boolean;
  bytes: Uint8Array;
}

const SCRIPT_EXTENSIONS = new Set(
  `sh bash zsh fish ksh csh nu command ps1 psm1 bat cmd vbs py pyw pyc pyz ipynb js mjs cjs jsx ts mts cts tsx rb pl php
  lua r jl tcl awk go rs java kts groovy gradle swift cs csx fsx exs applescript scpt mk exe dll so dylib jar wasm`.split(
    /\s+/,
  ),
);
const TASK_FILE = /^((gnu)?makefile|justfile|rakefile|dockerfile|package\.json|\.envrc)$/i;
const IN_SCRIPT_FOLDER = /(^|\/)(scripts|bin|hooks)\/[^./]+$/i;
/** Agents read hooks, permissions and MCP servers from these files. */
const SETTINGS = /(^|\/)((hooks|\.?mcp|\.lsp|plugin|monitors|settings(\.local)?)\.json|agents\/openai\.ya?ml)$/i;

const GRANTING_KEY = /^(?!disallowed).*(hook|tool|permission|mcp)|^shell$/is;
/** A backslash counts too, because a quoted key can be spelled with escapes. */
const GRANTING_TEXT = /(hook|tool|permission|mcp|shell|\\)[\w-]{0,40}["']?\s{0,40}:|^\s{0,40}[?*]/im;
/**
 * Claude Code runs !`command`, and a code block that opens with ```!, when it loads a skill. The
 * lookahead lets matches overlap, so that a harmless one cannot hide the start of the next.
 */
const COMMAND = /(?=```!([^]*?)(?:```|$)|(?<![^\s(])!`([^`]+)`)/g;

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** Some agents load a SKILL.md at any depth, and a plugin's commands and subagents. */
export const isInstruction = (path: string): boolean =>
  isSkillMd(nameOf(path)) || /^(commands|agents)\/.*\.md$/i.test(path);

/** What a file counts as, as a whole. `stated` is what the instructions of its skill state. */
export function kindOf({ path, executable, bytes }: FolderFile, stated: Capability[]): Capability['kind'] | undefined {
  if (SETTINGS.test(path)) return 'settings';
  if (isSkillMd(path)) return undefined;
  const name = nameOf(path);
  if (isSkillMd(name, path.split('/').at(-2))) return 'skill';
  const isScript =
    executable ||
    SCRIPT_EXTENSIONS.has(/.\.([^.]+)$/s.exec(name)?.[1]?.toLowerCase() ?? '') ||
    TASK_FILE.test(name) ||
    IN_SCRIPT_FOLDER.test(path) ||
    new TextDecoder().decode(bytes.subarray(0, 5)).startsWith('#!') ||
    // A hook or a command can run a file of any name, as in `sh notes.txt`.
    stated.some(({ text }) => text?.includes(name));
  return isScript ? 'script' : undefined;
}

/** The grants and commands in a file for which `isInstruction` holds. */
export function statedIn(path: string, bytes: Uint8Array): Capability[] {
  const decoded = decodeText(bytes);
  const text = typeof decoded === 'string' ? decoded : new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  const grants = grantsOf(frontMatterTextOf(text));
  const commands = new Set(Array.from(text.matchAll(COMMAND), ([, block, inline]) => (block ?? inline ?? '').trim()));
  return [
    ...grants.map((grant): Capability => ({
      kind: /^\W*hooks\b/im.test(grant) ? 'hooks' : 'tools',
      path,
      text: grant,
    })),
    ...[...commands].map((command): Capability => ({ kind: 'command', path, text: command })),
  ];
}

/** Blank lines and comments may come before it, and it may lack its end. */
function frontMatterTextOf(text: string): string {
  const lines = text.split('\n');
  const open = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  if (!lines[open]?.trim().startsWith('---')) return '';
  const close = lines.findIndex((line, index) => index > open && /^---(\s|$)/.test(line));
  return lines.slice(open + 1, close < 0 ? undefined : close).join('\n');
}

function grantsOf(frontMatter: string): string[] {
  try {
    const fields = Object.entries((parse(frontMatter, { merge: true, logLevel: 'error' }) ?? {}) as object);
    return fields.flatMap(([key, value]) => (GRANTING_KEY.test(key) ? `${key}: ${JSON.stringify(value)}` : []));
  } catch {
    // Agents are lenient with invalid YAML, each in its own way, so all of it is shown.
    return GRANTING_TEXT.test(frontMatter) ? [frontMatter.trim()] : [];
  }
}
