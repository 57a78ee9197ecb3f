import type { Scope } from '#client';
import type { Format } from '#formats';
import type { CommonOptions } from '../session.js';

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

export interface SyncOptions extends FileOptions {
  prune?: boolean;
  check?: boolean;
  note?: string;
}
