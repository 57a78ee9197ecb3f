import type { FileEntry } from '#api';

/** Describes a file for a skill's `files`. In a browser it needs a page from HTTPS or localhost. */
export async function fileEntryOf(path: string, bytes: Uint8Array, executable = false): Promise<FileEntry> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes.slice()));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return { path, size: bytes.length, sha256, executable };
}
