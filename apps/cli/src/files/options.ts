import type { Scope } from '#client';
import type { Format } from '#formats';
import type { CommonOptions } from '../session/session.js';

export interface FileOptions extends CommonOptions {
  scope?: Scope;
  workspace?: string;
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
