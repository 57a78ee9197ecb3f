import type { SkillContent } from '#api';
import { allFilesOf } from '#call';
import type { DomainEvent } from './events.js';
import type { OrgState } from './org-state.js';
import { isErased } from './read-event.js';
import { type Row, row } from './rows.js';

/** A part that has been erased gives no rows, just as if the erasure had removed them. */
export function storedPartRows(event: DomainEvent<'FilePartStored'>, offset: number): Row[] {
  const { data, text, time, body = '' } = event;
  if (isErased(event)) return [];
  const { sha256, start } = text;
  return [
    row('fileParts', body, { sha256, start, end: start + data.bytes, offset, body }),
    row('uploads', sha256, { sha256, time }),
  ];
}

/** A file stops being an upload once a version lists it. */
export function listedFileRows(org: OrgState, content: SkillContent): Row[] {
  return endedUploads(org, allFilesOf(content));
}

export function erasedPartRows(org: OrgState, erases: readonly string[]): Row[] {
  const parts = erases.flatMap((body) => org.get('fileParts', body) ?? []);
  return [...parts.map(({ body }) => row('fileParts', body, null)), ...endedUploads(org, parts)];
}

function endedUploads(org: OrgState, files: readonly { sha256: string }[]): Row[] {
  return files.flatMap(({ sha256 }) => (org.get('uploads', sha256) ? row('uploads', sha256, null) : []));
}
