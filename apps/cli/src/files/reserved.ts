import { anyText, type GivenFlags, listOf, SettingSource } from '#server/config';
import { io } from '../terminal/io.js';

/** The slugs that a server with these flags and this environment reserves. */
export function reservedSlugs(flags: GivenFlags = {}, builtins?: string[]): ReadonlySet<string> {
  const source = new SettingSource(flags, io.env);
  const list = (name: 'reserved-commands' | 'builtins') => source.get(name, listOf(anyText));
  return new Set([...list('reserved-commands'), ...(builtins ?? list('builtins'))]);
}
