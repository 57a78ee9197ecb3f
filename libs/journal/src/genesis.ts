import { type Commit, encodeRecord, FORMAT, isCount, parseObject } from './record.js';

/** What a journal that was filled from a backup says about it. */
export interface Load {
  /** The backup's digest. */
  sha256: string;
  /** How many of its records belong in partition 0. The record that ends the load comes after them. */
  records: number;
  /** A load ends by appending the genesis again with this set to true. */
  finished: boolean;
}

/** The first of these in partition 0 fixes a journal's identity. Later ones raced with it, or end a load. */
export interface Genesis {
  format: number;
  journalId: string;
  partitions: number;
  load?: Load;
}

export function encodeGenesis(journalId: string, partitions: number, load?: Load): string {
  return encodeRecord([JSON.stringify({ format: FORMAT, journalId, partitions, load } satisfies Genesis)]);
}

export function parseGenesis(value: string | null): Genesis | undefined {
  const { format, journalId, partitions, load } = parseObject(value ?? '') ?? {};
  if (!isCount(format) || typeof journalId !== 'string' || !isCount(partitions)) return undefined;
  return { format, journalId, partitions, ...(isLoad(load) && { load }) };
}

function isLoad(value: unknown): value is Load {
  const { sha256, records, finished } = (value ?? {}) as Partial<Record<keyof Load, unknown>>;
  return typeof sha256 === 'string' && (records === 0 || isCount(records)) && typeof finished === 'boolean';
}

/** 32-bit FNV-1a of the org's id, which is ASCII. Part of the stored format: it can never change. */
export function partitionOf(org: string, partitions: number): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < org.length; i++) hash = Math.imul(hash ^ org.charCodeAt(i), 0x01000193);
  return (hash >>> 0) % partitions;
}

/**
 * Whether a commit lies in its org's own partition. Every reader skips one that does not, because
 * partitions have no order among them, so readers could not agree on where it belongs in the chain.
 */
export function isInPlace({ org }: Commit, partition: number, partitions: number): boolean {
  return partitionOf(org, partitions) === partition;
}
