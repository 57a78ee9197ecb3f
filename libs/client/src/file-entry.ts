import type { FileEntry } from '#api';
import { hexOf } from './encoding.js';

/** Describes a file for a skill's `files`. In a browser it needs a page from HTTPS or localhost. */
export async function fileEntryOf(path: string, bytes: Uint8Array, executable = false): Promise<FileEntry> {
  const sha256 = hexOf(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes.slice())));
  return { path, size: bytes.length, sha256, executable };
}
