export interface SlashCommand {
  slug: string;
  label: string | undefined;
  /** What follows the command, trimmed at its ends. */
  text: string;
}

const COMMAND = /^\/([a-z0-9-]{1,64})(?:@([\w.-]+))?(?!\S)/i;
const STRAY_JOINER = /^[-_.]|[-_.]{2}|[-_.]$/;

/** Null for a message that does not have the form of a call. Whether the skill exists is for the caller to find. */
export function parseSlash(message: string): SlashCommand | null {
  const [command, slug, label] = COMMAND.exec(message) ?? [];
  if (command === undefined || slug === undefined) return null;
  if (STRAY_JOINER.test(slug) || (label !== undefined && STRAY_JOINER.test(label))) return null;
  return { slug: slug.toLowerCase(), label: label?.toLowerCase(), text: message.slice(command.length).trim() };
}
