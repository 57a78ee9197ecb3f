import { encodeRecord, FORMAT, isCount, parseObject } from './record.js';

/** The first of these in partition 0 fixes a journal's identity. Later ones are from starts that raced with it. */
export interface Genesis {
  format: number;
  journalId: string;
  partitions: number;
}

export function encodeGenesis(journalId: string, partitions: number): string {
  return encodeRecord([JSON.stringify({ format: FORMAT, journalId, partitions } satisfies Genesis)]);
}

export function parseGenesis(value: string | null): Genesis | undefined {
  const { format, journalId, partitions } = parseObject(value ?? '') ?? {};
  if (!isCount(format) || typeof journalId !== 'string' || !isCount(partitions)) return undefined;
  return { format, journalId, partitions };
}

/** 32-bit FNV-1a of the org's id, which is ASCII. Part of the stored format: it can never change. */
export function partitionOf(org: string, partitions: number): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < org.length; i++) hash = Math.imul(hash ^ org.charCodeAt(i), 0x01000193);
  return (hash >>> 0) % partitions;
}
