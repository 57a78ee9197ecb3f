import { Refusal } from '#api';
import { readMarkdown } from './document.js';
import { catchRefusal, fileFault, type FileSkill, type ReadResult, type SkillFile } from './file-skill.js';
import { readAgentSkill, readClaudeCommand } from './foreign/claude.js';
import { readCopilotPrompt } from './foreign/copilot.js';
import { readDotprompt } from './foreign/dotprompt.js';
import { hasPromptKey, readGeminiCommand } from './foreign/gemini.js';
import { entriesOf } from './foreign/json-entries.js';
import { readLangfuse } from './foreign/langfuse.js';
import { readOpenWebUi } from './foreign/open-webui.js';
import { isCommandsFolder, isSkillMd } from './naming.js';
import { isSkillogFile, readSkillogFile } from './own/read.js';

export const FORMATS = [
  'skillog',
  'agent-skills',
  'claude',
  'copilot',
  'gemini',
  'dotprompt',
  'langfuse',
  'open-webui',
] as const;
export type Format = (typeof FORMATS)[number];

const MARKDOWN_READERS = {
  skillog: readSkillogFile,
  'agent-skills': readAgentSkill,
  claude: readClaudeCommand,
  copilot: readCopilotPrompt,
};

/**
 * Guesses the format from a file's name. Only the content tells Open WebUI from Langfuse, and
 * Skillog's own files from Agent Skills, so each pair gives the latter.
 */
export function formatByName(name: string): Format | undefined {
  if (isSkillMd(name)) return 'agent-skills';
  if (/\.prompt\.md$/i.test(name)) return 'copilot';
  if (/\.(md|markdown)$/i.test(name)) return 'claude';
  if (/\.toml$/i.test(name)) return 'gemini';
  if (/\.prompt$/i.test(name)) return 'dotprompt';
  return /\.json$/i.test(name) ? 'langfuse' : undefined;
}

/** Whether a file found by searching a folder holds prompts. Most TOML and JSON files do not. */
export function looksLikePrompts({ segments, text }: SkillFile): boolean {
  const format = formatByName(segments.at(-1) ?? '');
  const hasKey = (key: string) => new RegExp(`"${key}"\\s*:`).test(text);
  if (format === 'gemini') return hasPromptKey(text) || text.includes('{{args}}') || segments.some(isCommandsFolder);
  if (format !== 'langfuse') return true;
  if (!(hasKey('name') && hasKey('prompt')) && !(hasKey('command') && hasKey('content'))) return false;
  try {
    return entriesOf(text).some(
      ({ fields }) => ('prompt' in fields && 'name' in fields) || ('command' in fields && 'content' in fields),
    );
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

/** Reads the skills in a file. Only JSON holds several. A BOM and any line endings are accepted. */
export function readSkillFile(given: SkillFile, asked?: Format): ReadResult[] {
  const file = { ...given, text: given.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') };
  const format = asked ?? formatByName(file.segments.at(-1) ?? '');
  return catchRefusal(null, () => {
    switch (format) {
      case undefined:
        throw fileFault(
          1,
          `The file's name does not tell its format. Give --format with one of: ${FORMATS.join(', ')}`,
        );
      case 'gemini':
        return [readGeminiCommand(file)];
      case 'dotprompt':
        return [readDotprompt(file)];
      case 'langfuse':
      case 'open-webui':
        return readJson(file.text, asked);
      default:
        return [readMarkdownFile(file, format)];
    }
  });
}

function readMarkdownFile(file: SkillFile, format: keyof typeof MARKDOWN_READERS): FileSkill {
  const document = readMarkdown(file.text);
  return MARKDOWN_READERS[isSkillogFile(document) ? 'skillog' : format](file, document);
}

function readJson(text: string, asked: Format | undefined): ReadResult[] {
  const entries = entriesOf(text);
  const has = (key: string) => entries.some(({ fields }) => key in fields);
  const format = asked ?? (has('command') ? 'open-webui' : has('prompt') ? 'langfuse' : undefined);
  if (format === undefined || entries.length === 0) {
    throw fileFault(
      1,
      'This holds no prompts. Export [{name, prompt}] from Langfuse, or [{command, content}] from Open WebUI',
    );
  }
  return format === 'langfuse' ? readLangfuse(entries) : readOpenWebUi(entries);
}
