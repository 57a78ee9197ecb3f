import type { FileEntry, SkillContent } from '#api';
import { allFilesOf } from '#call';
import { hasText, type Row, type Table } from './rows.js';

// A row's weight estimates its size in memory, which counts against the org's capacity. These are
// the overhead beside the text, without which `[{},{},…]` would count for a twentieth of its size.
const ROW_BYTES = 512;
const GUEST_BYTES = 64;
const JSON_VALUE_BYTES = 32;
const PLACEHOLDER_BYTES = 128;

/** The tables that an org's own members can make larger. */
const WEIGHED: readonly Table[] = [
  'members',
  'removals',
  'keys',
  'workspaces',
  'workspaceMembers',
  'groups',
  'workspaceGroups',
  'skills',
  'labels',
  'fileParts',
  'catalogs',
];

/**
 * What an org's rows count against its capacity. A file's bytes count too, though they are not in
 * memory. They count once, for as long as any latest or labelled version lists the file.
 */
export class Weight {
  bytes = 0;
  /** How often each file is listed, by its hash. */
  private readonly listings = new Map<string, number>();

  constructor(rowsOf: (table: Table) => unknown[]) {
    for (const table of WEIGHED) for (const value of rowsOf(table)) this.count({ table, value } as Row, 1);
  }

  /** Adds a row, or takes one away that was added. */
  count(row: Row, sign: 1 | -1): void {
    this.bytes += sign * weightOf(row);
    for (const { sha256, size } of weighedFilesOf(row)) {
      const before = this.listings.get(sha256) ?? 0;
      if (before + sign === 0) this.listings.delete(sha256);
      else this.listings.set(sha256, before + sign);
      if (before === 0 || before + sign === 0) this.bytes += sign * size;
    }
  }
}

/** Followed skills are bounded by their subscription instead. */
const isFollowed = ({ table, value }: Row): boolean =>
  table === 'skills' ? value?.origin !== 'custom' : table === 'labels' && value?.followed === true;

const weighedFilesOf = (row: Row): FileEntry[] =>
  hasText(row) && !isFollowed(row) ? allFilesOf(row.value.content) : [];

/** A row's size. Its role, scope and editor do not count, so that a full org can change them. */
function weightOf(row: Row): number {
  const { table, value } = row;
  if (value === null || !WEIGHED.includes(table) || isFollowed(row)) return 0;
  if (table === 'keys') return ROW_BYTES + value.guests.length * GUEST_BYTES;
  return ROW_BYTES + (table === 'skills' || table === 'labels' ? weightOfContent(value.content) : 0);
}

function weightOfContent(content: SkillContent): number {
  return weightOfJson(content) + (content.template.split('{{').length - 1) * PLACEHOLDER_BYTES;
}

function weightOfJson(root: unknown): number {
  let weight = 0;
  for (const pending = [root]; pending.length > 0; weight += JSON_VALUE_BYTES) {
    const value = pending.pop();
    if (typeof value === 'string') weight += Buffer.byteLength(value);
    else if (Array.isArray(value)) for (const item of value) pending.push(item);
    else if (typeof value === 'object' && value !== null) {
      for (const [key, field] of Object.entries(value)) {
        weight += Buffer.byteLength(key);
        pending.push(field);
      }
    }
  }
  return weight;
}
