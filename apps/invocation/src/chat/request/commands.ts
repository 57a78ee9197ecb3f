import type { JsonObject } from '#api';
import { parseSlash, type SlashCommand } from '#template';
import { isList, isObject, isText } from '../exact-json.js';

/** How chat clients wrap the text of attached files, which they put before the user's own words. */
const ATTACHMENT_BLOCKS = [
  // Open WebUI lists the files, and quotes the passages that it retrieved from them.
  { opener: '<attached_files>', closer: '</attached_files>' },
  { opener: '<context>', closer: '</context>' },
  // LibreChat quotes whole files.
  { opener: 'Attached document(s):\n```', closer: '\n\n```\n' },
];

/** A text of a user's message that has the form of a call. Whether there is such a skill is still open. */
export interface Command extends SlashCommand {
  /** The position of the text among the message's parts. */
  part: number;
  /** What a chat client put before the command. */
  attachments: string;
  /** The command as typed, with its arguments. */
  message: string;
}

/** A command without its slash and arguments, as in `translate@live`. */
export const nameOf = ({ slug, label }: Omit<SlashCommand, 'text'>) =>
  label === undefined ? slug : `${slug}@${label}`;

export const partsOf = ({ content }: JsonObject): unknown[] => (isList(content) ? content : [content]);

/** In the order of the message's parts. The first that names a skill is the call. */
export function commandsIn(message: JsonObject): Command[] {
  if (message.role !== 'user') return [];
  return partsOf(message).flatMap((each, part) => {
    const text = isObject(each) ? each.text : each;
    if (!isText(text)) return [];
    const start = text.startsWith('/') ? 0 : endOfAttachments(text);
    const slash = parseSlash(text.slice(start));
    return slash ? [{ ...slash, part, attachments: text.slice(0, start), message: text.slice(start) }] : [];
  });
}

/**
 * Where the user's own words begin. Clients do not escape a file's text, so only the last closer counts: a file that
 * holds a closer and a command cannot call a skill.
 */
function endOfAttachments(text: string): number {
  const ends = ATTACHMENT_BLOCKS.map(({ opener, closer }) => {
    const opening = text.startsWith(opener) ? 0 : text.indexOf(`\n${opener}`);
    const closing = opening < 0 ? -1 : text.lastIndexOf(closer);
    return closing > opening ? closing + closer.length : 0;
  });
  const end = Math.max(...ends);
  return end === 0 ? 0 : text.length - text.slice(end).trimStart().length;
}
