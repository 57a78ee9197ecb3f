import type { SkillContent } from '#api';
import type { Row, Table } from './rows.js';

// A row's weight estimates its size in memory, which counts against the org's capacity. These are
// the overhead beside the text, without which `[{},{},…]` would count for a twentieth of its size.
const ROW_BYTES = 512;
const GUEST_BYTES = 64;
const JSON_VALUE_BYTES = 32;
const PLACEHOLDER_BYTES = 128;

/** The tables that an org's own members can make larger. */
export const WEIGHED: readonly Table[] = [
  'members',
  'removals',
  'keys',
  'workspaces',
  'workspaceMembers',
  'skills',
  'labels',
];

/** A row's size. Its role, scope and editor do not count, so that a full org can change them. */
export function weightOf({ table, value }: Row): number {
  if (value === null || !WEIGHED.includes(table)) return 0;
  if (table === 'keys') return ROW_BYTES + value.guests.length * GUEST_BYTES;
  // Followed skills are bounded by their subscription.
  if (table === 'skills' && value.origin !== 'custom') return 0;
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
