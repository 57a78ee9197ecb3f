import { Refusal } from '#api';
import { attempt } from './attempt.js';
import { readMarkdown } from './document.js';
import { fileFault, type FileSkill, type Reading, type SkillFile } from './file-skill.js';
import { readAgentSkill, readClaudeCommand } from './foreign/claude.js';
import { readCopilotPrompt } from './foreign/copilot.js';
import { readDotprompt } from './foreign/dotprompt.js';
import { hasPromptKey, readGeminiCommand } from './foreign/gemini.js';
import { entriesOf } from './foreign/json-entries.js';
import { readLangfuse } from './foreign/langfuse.js';
import { readOpenWebUi } from './foreign/open-webui.js';
import { isCommandsFolder, isSkillMd } from './naming.js';
import { isOwnFile, readOwnFile } from './own/read.js';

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
  skillog: readOwnFile,
  'agent-skills': readAgentSkill,
  claude: readClaudeCommand,
  copilot: readCopilotPrompt,
};

/** Both kinds of JSON count as `langfuse` here, and Skillog's own as `agent-skills`: their content tells them apart. */
export function formatByName(name: string): Format | undefined {
  if (isSkillMd(name)) return 'agent-skills';
  if (/\.prompt\.md$/i.test(name)) return 'copilot';
  if (/\.(md|markdown)$/i.test(name)) return 'claude';
  if (/\.toml$/i.test(name)) return 'gemini';
  if (/\.prompt$/i.test(name)) return 'dotprompt';
  return /\.json$/i.test(name) ? 'langfuse' : undefined;
}

/** Whether a file that was only found in a folder is meant as a prompt. Most TOML and JSON is not. */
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

/** The skills of one file: several for JSON, and else one. The text may have a BOM and any line ends. */
export function readSkillFile(given: SkillFile, asked?: Format): Reading[] {
  const file = { ...given, text: given.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') };
  const format = asked ?? formatByName(file.segments.at(-1) ?? '');
  return attempt(null, () => {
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
  return MARKDOWN_READERS[isOwnFile(document) ? 'skillog' : format](file, document);
}

function readJson(text: string, asked: Format | undefined): Reading[] {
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
