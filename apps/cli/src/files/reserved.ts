import type { GivenFlags } from '../serve/flags.js';
import { anyText, listOf, SettingSource } from '../serve/setting-source.js';

/** The slugs that a server with these flags and this environment reserves. */
export function reservedSlugs(flags: GivenFlags = {}, builtins?: string[]): ReadonlySet<string> {
  const source = new SettingSource(flags, process.env);
  const list = (name: 'reserved-commands' | 'builtins') => source.get(name, listOf(anyText));
  return new Set([...list('reserved-commands'), ...(builtins ?? list('builtins'))]);
}
