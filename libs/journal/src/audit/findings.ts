import type { Commit } from '../record.js';

/** A commit as it stands in the file. */
export interface CommitLine {
  commit: Commit;
  text: string;
  hash: string;
  line: number;
}

export interface Tampering {
  /** `head` means that the chain is whole, but no commit in it has the head's hash. */
  kind: 'altered' | 'removed' | 'inserted' | 'reordered' | 'head';
  /** The first commit that is affected, and the line at which that shows. */
  n: number;
  line: number;
  /** False if the file leaves open which commit it was. The message then names the others. */
  certain: boolean;
  message: string;
}

export interface Verified {
  org: string;
  commits: number;
  events: number;
  /** The hash of the last commit. */
  hash: string;
  /** The `n` of the commit that has the head's hash; 0 without a head. */
  proved: number;
  /** Bodies that are gone, each named by a later erasure. */
  erased: number;
  /** Those of them whose erasure comes after the head, which therefore does not prove it. */
  erasedAfterHead: number;
}

export type AuditResult = ({ ok: true } & Verified) | ({ ok: false } & Tampering);

/** "Commit 7 (line 12) was altered: why." */
export function tampering(kind: Tampering['kind'], n: number, line: number, why: string): Tampering {
  return { kind, n, line, certain: true, message: `Commit ${n} (line ${line}) was ${kind}: ${why}.` };
}
