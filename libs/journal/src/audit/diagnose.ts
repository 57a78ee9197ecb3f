import { hashLine } from '../record.js';
import type { Evidence, Stray } from './evidence.js';
import { type CommitLine, type Tampering, tampering } from './findings.js';
import { type Gap, tamperingOf } from './gaps.js';

/** Names the first commit that was tampered with. `gap` is the first missing body that no erasure in the file explains. */
export function diagnose(evidence: Evidence, gap: Gap | undefined, lacksHead: boolean): Tampering {
  const found = atBreak(evidence, gap, lacksHead);
  if (gap === undefined || gap.n > found.n) return found;
  if (gap.n === found.n) return evidence.stray && gap.foundAt !== undefined ? tamperingOf(gap) : found;
  if (gap.foundAt !== undefined || found.kind === 'inserted' || found.kind === 'reordered') return tamperingOf(gap);
  // The commit that is lost may be the very erasure that would explain the gap.
  return { ...found, message: `${found.message} Commit ${gap.n} (line ${gap.line}) lacks a body that nothing erases.` };
}

function atBreak(evidence: Evidence, gap: Gap | undefined, lacksHead: boolean): Tampering {
  const { last, stray, next, successor, due } = evidence;
  if (next && next !== successor) return ofCommit(evidence, next);
  if (stray === undefined) {
    if (last) return headNotFound(last);
    throw new Error('A file without lines has no break');
  }
  if (next === undefined && resemblesCommit(stray)) return unreadable(due, stray);
  if (last && lacksHead && next === undefined) return headNotFound(last);
  if (last && gap?.n === last.commit.n) {
    return tampering('altered', gap.n, last.line, `line ${stray.line} is not the body of its event ${gap.seq}`);
  }
  if (next && hasBody(next, stray)) {
    return tampering('reordered', due, next.line, `a body of it comes before it, at line ${stray.line}`);
  }
  const place = last ? `after commit ${last.commit.n}` : 'before commit 1';
  const message = `Line ${stray.line} was inserted ${place}: it is no commit, and no body that is due there.`;
  return { kind: 'inserted', n: last?.commit.n ?? 1, line: stray.line, certain: true, message };
}

/** `next` is a commit, but not the one that was due. */
function ofCommit(evidence: Evidence, next: CommitLine): Tampering {
  const { last, stray, successor, due } = evidence;
  const { n, org } = next.commit;
  const line = stray?.line ?? next.line;
  const isForeign = last !== undefined && org !== last.commit.org;
  const inserted = (why: string) => tampering('inserted', n, next.line, why);
  const foreign = () => inserted(`it is of the org "${org}", and a file holds one org`);

  if (successor) {
    if (isForeign) return foreign();
    if (stray || (n > due && !evidence.nextIsRepeated && !evidence.followsLast(next))) {
      return tampering('reordered', due, successor.line, `it belongs at line ${line}`);
    }
    return inserted(`commit ${due} was due, and is at line ${successor.line}`);
  }
  if (evidence.followsLast(next) || (last === undefined && n === due)) {
    return tampering('altered', due, next.line, 'its org, n, prev or seq does not continue the chain');
  }
  if (last && n === due) return ofBrokenLink(evidence, last, next);
  if (isForeign) return foreign();
  if (stray && resemblesCommit(stray)) return unreadable(due, stray);
  if (n > due) return tampering('removed', due, line, `the next commit in the file is ${n}`);
  if (last?.commit.n === n && last.hash !== next.hash) return ofRivals(evidence, last, next);
  return inserted(`commit ${due} was due`);
}

/** Two commits have the same `n`, and nothing follows from the first. */
function ofRivals(evidence: Evidence, first: CommitLine, second: CommitLine): Tampering {
  const { n } = first.commit;
  const forged = ({ line }: CommitLine, real: CommitLine) =>
    tampering('inserted', n, line, `the chain runs through another commit ${n}, at line ${real.line}`);
  if (first.hash === evidence.head) return forged(second, first);
  if (evidence.vouchesFor(second.hash)) return forged(first, second);
  const message =
    `Commit ${n} is at line ${first.line} and, differently, at line ${second.line}: one was inserted, and neither a ` +
    `later commit nor a head tells which.`;
  return { kind: 'inserted', n, line: first.line, certain: false, message };
}

/** The `prev` of `next` is not the hash of `last`, so one of the two has changed. */
function ofBrokenLink(evidence: Evidence, last: CommitLine, next: CommitLine): Tampering {
  const [before, after] = [last.commit.n, next.commit.n];
  const mended = next.text.replace(/"prev":("[^"]*"|null)/, `"prev":"${last.hash}"`);
  if (last.hash === evidence.head || evidence.vouchesFor(hashLine(mended))) {
    return tampering('altered', after, next.line, `its prev is not the hash of commit ${before}`);
  }
  if (evidence.vouchesFor(next.hash)) {
    return tampering('altered', before, last.line, `its hash is not the prev of commit ${after}`);
  }
  const message =
    `Commit ${before} (line ${last.line}) or commit ${after} (line ${next.line}) was altered, or both: ` +
    `they do not link, and neither a later commit nor a head tells which.`;
  return { kind: 'altered', n: before, line: last.line, certain: false, message };
}

function headNotFound({ commit: { n }, line }: CommitLine): Tampering {
  const message =
    `No commit has the head's hash. The file was cut off after commit ${n} (line ${line}), or rewritten from that ` +
    `commit or an earlier one on; or the head is newer than the export, or another org's.`;
  return { kind: 'head', n, line, certain: false, message };
}

const unreadable = (n: number, { line }: Stray) => tampering('altered', n, line, 'it is cut short or malformed');

const resemblesCommit = ({ text }: Stray) => text.startsWith('{"format":') || text.includes(',"events":[{"seq":');

const hasBody = ({ commit }: CommitLine, { hash }: Stray) => commit.events.some(({ body }) => body === hash);
