// The check for secrets in a skill's files. As in a template, a certain secret is a fault, and a likely one a warning.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Fault, Warning } from '#api';
import { findCredentials, findSecrets } from '#dlp';
import { lineCounter } from '#template';
import { fieldOfFile } from './files.js';
import { messageOfSecret } from './secrets.js';

/** A slice is searched with a margin on each side, so that a secret which crosses its edge is seen whole. */
const SLICE_LENGTH = 128 * 1024;
const MARGIN_LENGTH = 16 * 1024;

/** Few findings of each file are listed, so that one file does not hide the others. */
const MAX_FINDINGS = 3;

const LIKELY_SECRET = 'This looks like a password or key. Everyone who can read or install the skill will get it';

export interface FileSecrets {
  faults: Fault[];
  warnings: Warning[];
}

/**
 * Searches a text file in UTF-16, or in any encoding that keeps ASCII as it is. A NUL marks other
 * files as binary, and those are not searched. It yields the findings of one slice at a time, so
 * that a server can answer other requests between them.
 */
export function* secretsInFile(file: string, bytes: Uint8Array): Generator<FileSecrets, void> {
  const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
  if (text.includes('\0')) return;
  const path = fieldOfFile(findCredentials(file).length > 0 ? '…' : file);
  const [lineOfFault, lineOfWarning] = [lineCounter(text), lineCounter(text)];
  const room = { faults: MAX_FINDINGS, warnings: MAX_FINDINGS };
  for (let from = 0; from < text.length && room.faults > 0; from += SLICE_LENGTH) {
    const faults = findInSlice(findCredentials, text, from)
      .slice(0, room.faults)
      .map(({ kind, start }) => ({ path, line: lineOfFault(start), message: messageOfSecret(kind) }));
    const warnings = (room.warnings > 0 ? findInSlice(findSecrets, text, from) : [])
      .slice(0, room.warnings)
      .map(({ start }) => ({ code: 'sensitive_value', path, line: lineOfWarning(start), message: LIKELY_SECRET }));
    room.faults -= faults.length;
    room.warnings -= warnings.length;
    yield { faults, warnings };
  }
}

/** The findings that start in the slice at `from`, each with its offset in the whole text. */
function findInSlice<T extends { start: number }>(find: (text: string) => T[], text: string, from: number): T[] {
  const [offset, to] = [Math.max(0, from - MARGIN_LENGTH), from + SLICE_LENGTH];
  return find(text.slice(offset, to + MARGIN_LENGTH))
    .map((finding) => ({ ...finding, start: offset + finding.start }))
    .filter(({ start }) => start >= from && start < to);
}
