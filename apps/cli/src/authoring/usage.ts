import type { SavedSkill, Skill } from '#client';
import { shellWord } from '../terminal/escape.js';
import { say, warn } from '../terminal/output.js';
import { propertiesOf, requiredOf } from './schema.js';

export function isNeeded({ inputSchema, defaultParams }: Skill, name: string): boolean {
  const hasDefault = Object.hasOwn(defaultParams, name) || propertiesOf(inputSchema).get(name)?.default !== undefined;
  return requiredOf(inputSchema).includes(name) && !hasDefault;
}

/** A command that calls the skill, with a gap in capitals for each value that it needs. */
export function sampleCall(skill: Skill): string {
  const names = [...propertiesOf(skill.inputSchema).keys()];
  const positional = requiredOf(skill.inputSchema)[0] ?? names[0];
  const gaps = [
    ...names.filter((name) => name === positional).map((name) => name.toUpperCase()),
    ...names
      .filter((name) => name !== positional && isNeeded(skill, name))
      .map((name) => `${name}=${name.toUpperCase()}`),
  ];
  const workspace = skill.workspaceId === null ? '' : ` --workspace ${skill.workspaceId}`;
  return `skillog run ${shellWord([`/${skill.slug}`, ...gaps].join(' '))}${workspace}`;
}

/** Says so when a new template may not take text in the way that its author expects. */
export function templateHints(skill: Skill, flags: { file?: string; plain?: boolean; schema?: string }): string[] {
  const names = [...propertiesOf(skill.inputSchema).keys()];
  const source = flags.file === undefined ? '--template TEXT' : `--file ${shellWord(flags.file)}`;
  const asPlain = `  skillog edit ${skill.slug} --plain ${source}`;
  if (names.length === 0) {
    return [
      `The template has no placeholder, so /${skill.slug} takes no text. Put {{input}} in it, or have it added at the end:`,
      asPlain,
    ];
  }
  if (flags.file === undefined || flags.plain || flags.schema !== undefined) return [];
  return [`Parameters: ${names.join(', ')}. If the file's braces are meant as text:`, asPlain];
}

/** The server's advice on a skill, and the flag that follows it. */
export function passOnAdvice({ slug, warnings }: SavedSkill): void {
  warn(warnings);
  if (warnings.some(({ code }) => code === 'missing_description')) {
    say(`To describe a parameter: skillog edit ${slug} --param NAME='What to give'`);
  }
}
