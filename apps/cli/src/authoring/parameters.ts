import type { JsonObject, SavedSkill, Skill } from '#client';
import { REVIEW_REQUIRED, warnOfReview } from '../reviews/warning.js';
import { say, shellWord, warn } from '../terminal/output.js';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The parameters that a schema declares, each with its own schema. */
export function propertiesOf({ properties }: JsonObject): Map<string, JsonObject> {
  const declared = Object.entries(isObject(properties) ? properties : {});
  return new Map(declared.map(([name, schema]) => [name, isObject(schema) ? schema : {}]));
}

const requiredOf = ({ required }: JsonObject): unknown[] => (Array.isArray(required) ? required : []);

export function withDescription(schema: JsonObject, name: string, description: string): JsonObject {
  const properties = isObject(schema.properties) ? schema.properties : {};
  return { ...schema, properties: { ...properties, [name]: { ...propertiesOf(schema).get(name), description } } };
}

/** Whether a call must give this parameter: it is required, and has no default. */
export function isNeeded({ inputSchema, defaultParams }: Skill, name: string): boolean {
  const hasDefault = Object.hasOwn(defaultParams, name) || propertiesOf(inputSchema).get(name)?.default !== undefined;
  return requiredOf(inputSchema).includes(name) && !hasDefault;
}

/** An example command, as in `skillog run '/greet NAME tone=TONE'`. */
export function sampleCall(skill: Skill): string {
  const names = [...propertiesOf(skill.inputSchema).keys()];
  const positional = requiredOf(skill.inputSchema)[0] ?? names[0];
  const values = [
    ...names.filter((name) => name === positional).map((name) => name.toUpperCase()),
    ...names
      .filter((name) => name !== positional && isNeeded(skill, name))
      .map((name) => `${name}=${name.toUpperCase()}`),
  ];
  const workspace = skill.workspaceId === null ? '' : ` --workspace ${skill.workspaceId}`;
  return `skillog run ${shellWord([`/${skill.slug}`, ...values].join(' '))}${workspace}`;
}

/** Hints for a template that takes no text, or whose braces may have been meant literally. */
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

/** Prints the server's warnings about a saved skill, and how to add a missing description. */
export function printWarnings(skill: SavedSkill): void {
  const { slug, warnings } = skill;
  warn(warnings.filter(({ code }) => code !== REVIEW_REQUIRED));
  if (warnings.some(({ code }) => code === 'missing_description')) {
    say(`To describe a parameter: skillog edit ${slug} --param NAME='What to give'`);
  }
  warnOfReview(skill);
}
