import type { AuditEvent } from '#client';
import { io } from './io.js';
import { inertLine, printText } from './output.js';

const SUBJECT_FIELDS = [
  'label',
  'userId',
  'group',
  'role',
  'workspaceId',
  'tier',
  'keyId',
  'expiresAt',
  'url',
  'versions',
  'changed',
  'bytes',
  'maintainer',
  'publishes',
  'approvals',
  'reviewId',
  'approvers',
  'webhookId',
];

/** Prints a line for each event, until the source ends or the pipe closes, and returns the count. */
export async function printEvents(
  { json }: { json?: boolean },
  source: (signal: AbortSignal) => AsyncIterable<AuditEvent>,
): Promise<number> {
  const readerLeft = new AbortController();
  io.stdout.once('error', () => readerLeft.abort());
  let count = 0;
  try {
    for await (const event of source(readerLeft.signal)) {
      printText(inertLine(json ? JSON.stringify(event) : lineOf(event)));
      count++;
    }
  } catch (error) {
    if (!readerLeft.signal.aborted) throw error;
  }
  return count;
}

function lineOf({ seq, time, actor, type, data, erased }: AuditEvent): string {
  const details = SUBJECT_FIELDS.flatMap((field) => (data[field] == null ? [] : `${field}=${plain(data[field])}`));
  const skill = data.slug === undefined ? plain(data.skillId ?? '') : `/${plain(data.slug)}`;
  const version = data.version === undefined ? '' : `v${plain(data.version)}`;
  const subject = [skill, version, ...details, erased ? '(erased)' : ''].filter(Boolean).join(' ');
  return [seq, time, actor, type, subject].join('  ').trimEnd();
}

const plain = (value: unknown): string => [value].flat().join(',');
