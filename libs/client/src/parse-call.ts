import type { Fault, InvokeRequest, PaletteItem } from '#api';
import { bindSlashText, findByName, parseSlash } from '#template/slash';

export type ParsedCall = { skillCall: NonNullable<InvokeRequest['skillCall']> } | { faults: Fault[] };

/**
 * Reads a message as the server would, for a chat client that shows a call's parameters while it is
 * typed. Null if it calls nothing in the palette, or names a label, whose parameters the palette
 * does not have: send that as a `message`.
 */
export function parseCall(message: string, palette: readonly PaletteItem[]): ParsedCall | null {
  const command = parseSlash(message);
  if (command === null || command.label !== undefined) return null;
  const withSlug = (wanted: string) => palette.find(({ slug }) => slug === wanted);
  const skill = withSlug(command.slug) ?? findByName(command.slug, withSlug, ({ name }) => name);
  if (skill === undefined) return null;

  const properties = new Map(
    Object.entries((skill.inputSchema.properties ?? {}) as Record<string, { default?: unknown }>),
  );
  const binding = bindSlashText(command.text, {
    declared: [...new Set([...properties.keys(), ...Object.keys(skill.defaultParams)])],
    required: (skill.inputSchema.required ?? []) as string[],
    hasDefault: (name) => Object.hasOwn(skill.defaultParams, name) || properties.get(name)?.default != null,
  });
  return 'faults' in binding ? binding : { skillCall: { slug: skill.slug, params: binding.params, fromText: true } };
}
