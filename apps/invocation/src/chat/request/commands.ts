import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import { parseSlash, type SlashCommand } from '#template';
import { isText } from '../exact-json.js';

/**
 * What chat clients put before the user's own words when files are attached. Clients do not escape
 * a file's text, so a file can imitate any wrapper. Each pattern therefore starts where the text
 * starts and runs to the last closer, and what follows a match never comes from a file.
 */
const WRAPPERS = [
  // Open WebUI quotes passages in a template that an admin can edit, and then lists the files.
  /^(?:### Task:|You are given a user query|<context>|<attached_files>).*<\/(?:source|context|attached_files)>/s,
  // LibreChat quotes whole files in one code block.
  /^Attached document\(s\):\n```md.*\n\n```(?=\n|$)/s,
];

/**
 * Open WebUI's older templates end in a copy of the user's message. The copy may itself list the
 * files, so the wrapper's last closer can lie inside it.
 */
const COPY_OF_MESSAGE = /^\s*(?=<rules>|<\/?user_query>).*<\/user_query>/s;

/**
 * The line that opens the first quotation in a prompt of Open WebUI. Its background tasks, such as
 * titles, also start with `### Task:`, but they quote the chat (the captured group), where a
 * command is not a new call.
 */
const FIRST_QUOTATION = /^(?:<context>|<source |<attached_files>|(<chat_history>|### Previous Summary:))/m;

/** A part of a user's message that looks like a call. It may name no existing skill. */
export interface Command extends SlashCommand {
  /** The position of the text among the message's parts. */
  part: number;
  /** The attached files and wrapper text that a chat client put before the command. */
  attachments: string;
  /** The command as typed, with its arguments. */
  message: string;
}

/** A command without its slash and arguments, as in `translate@live`. */
export const nameOf = ({ slug, label }: Omit<SlashCommand, 'text'>) =>
  label === undefined ? slug : `${slug}@${label}`;

export const partsOf = ({ content }: JsonObject): unknown[] => (isList(content) ? content : [content]);

/** The commands in a message, in order. The first one that names a skill is the call. */
export function commandsIn(message: JsonObject): Command[] {
  if (message.role !== 'user') return [];
  return partsOf(message).flatMap((each, part) => {
    const text = isObject(each) ? each.text : each;
    if (!isText(text)) return [];
    const start = startOfUserText(text);
    const slash = parseSlash(text.slice(start));
    return slash ? [{ ...slash, part, attachments: text.slice(0, start), message: text.slice(start) }] : [];
  });
}

function startOfUserText(text: string): number {
  const wrapper = WRAPPERS.find((each) => each.test(text));
  if (!wrapper) return 0;
  const isBackgroundTask = text.startsWith('### Task:') && FIRST_QUOTATION.exec(text)?.[1] !== undefined;
  if (isBackgroundTask) return 0;
  return text.length - text.replace(wrapper, '').replace(COPY_OF_MESSAGE, '').trimStart().length;
}
