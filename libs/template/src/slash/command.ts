export interface SlashCommand {
  slug: string;
  label: string | undefined;
  /** What follows the command, trimmed at its ends. */
  text: string;
}

const COMMAND = /^\/([\w:.-]{1,64})(?:@([\w.-]+))?(?!\S)/i;
const STRAY_JOINER = /^[-_.]|[-_.]{2}|[-_.]$/;

/** Converts a called name to a slug: `git:commit` and `Git_Commit` both give `git-commit`. */
export const slugOfName = (name: string): string => name.toLowerCase().replaceAll(/[_:.]/g, '-');

/**
 * Finds a skill by its name when no slug matches. `/git:commit` arrives here as `git-commit`, and
 * finds the skill whose name is `git:commit` and whose slug is `commit`.
 */
export function findByName<T>(called: string, withSlug: (slug: string) => T | undefined, nameOf: (skill: T) => string) {
  const endings = Array.from(called.matchAll(/-/g), ({ index }) => called.slice(index + 1));
  return endings
    .flatMap((slug) => withSlug(slug) ?? [])
    .find((skill) => nameOf(skill).includes(':') && slugOfName(nameOf(skill)) === called);
}

/** Parses `/slug@label text`, or returns null. It does not check that the skill exists. */
export function parseSlash(message: string): SlashCommand | null {
  const [command, name, label] = COMMAND.exec(message) ?? [];
  if (command === undefined || name === undefined) return null;
  const slug = slugOfName(name);
  if (STRAY_JOINER.test(slug) || (label !== undefined && STRAY_JOINER.test(label))) return null;
  return { slug, label: label?.toLowerCase(), text: message.slice(command.length).trim() };
}
