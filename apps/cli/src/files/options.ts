import type { Scope } from '#client';
import type { Format } from '#formats';
import { anyText, type GivenFlags, listOf, SettingSource } from '#server/config';
import type { CommonOptions } from '../session/session.js';
import { io } from '../terminal/io.js';

export interface FileOptions extends CommonOptions {
  scope?: Scope;
  workspace?: string;
  maintainer?: string;
  format?: Format;
  allowSecrets?: boolean;
  overwrite?: boolean;
}

export interface ImportOptions extends FileOptions {
  dryRun?: boolean;
}

export interface ExportOptions extends FileOptions {
  source?: string;
  slug?: string[];
  label?: string;
  latest?: boolean;
}

export interface SyncOptions extends FileOptions {
  source?: string;
  adopt?: string[];
  adoptFrom?: string;
  publish?: boolean;
  prune?: boolean;
  check?: boolean;
  note?: string;
}

/** The slugs that a server would reserve if it had these flags and this environment. */
export function reservedSlugs(flags: GivenFlags = {}, builtins?: string[]): ReadonlySet<string> {
  const source = new SettingSource(flags, io.env);
  const list = (name: 'reserved-commands' | 'builtins') => source.get(name, listOf(anyText));
  return new Set([...list('reserved-commands'), ...(builtins ?? list('builtins'))]);
}
