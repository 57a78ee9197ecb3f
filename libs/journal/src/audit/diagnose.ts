import { hashLine } from '../record.js';
import type { Evidence, UnexpectedLine } from './evidence.js';
import { type CommitLine, type Tampering, tampering } from './findings.js';
import { type MissingBody, tamperingOf } from './missing-bodies.js';

/** Names the first commit that was tampered with. `missing` is the first missing body that no erasure in the file explains. */
export function diagnose(evidence: Evidence, missing: MissingBody | undefined, lacksHead: boolean): Tampering {
  const found = atBreak(evidence, missing, lacksHead);
  if (missing === undefined || missing.n > found.n) return found;
  if (missing.n === found.n) return evidence.unexpected && missing.foundAt !== undefined ? tamperingOf(missing) : found;
  if (missing.foundAt !== undefined || found.kind === 'inserted' || found.kind === 'reordered')
    return tamperingOf(missing);
  // The commit that is lost may be the very erasure that would explain the missing body.
  return {
    ...found,
    message: `${found.message} Commit ${missing.n} (line ${missing.line}) lacks a body that nothing erases.`,
  };
}

function atBreak(evidence: Evidence, missing: MissingBody | undefined, lacksHead: boolean): Tampering {
  const { last, unexpected, next, successor, expected } = evidence;
  if (next && next !== successor) return ofCommit(evidence, next);
  if (unexpected === undefined) {
    if (last) return headNotFound(last);
    throw new Error('A file without lines has no break');
  }
  if (next === undefined && resemblesCommit(unexpected)) return unreadable(expected, unexpected);
  if (last && lacksHead && next === undefined) return headNotFound(last);
  if (last && missing?.n === last.commit.n) {
    return tampering(
      'altered',
      missing.n,
      last.line,
      `line ${unexpected.line} is not the body of its event ${missing.seq}`,
    );
  }
  if (next && hasBody(next, unexpected)) {
    return tampering('reordered', expected, next.line, `a body of it comes before it, at line ${unexpected.line}`);
  }
  const place = last ? `after commit ${last.commit.n}` : 'before commit 1';
  const message = `Line ${unexpected.line} was inserted ${place}: it is no commit, and no body that is due there.`;
  return { kind: 'inserted', n: last?.commit.n ?? 1, line: unexpected.line, certain: true, message };
}

/** `next` is a commit, but not the one that was expected. */
function ofCommit(evidence: Evidence, next: CommitLine): Tampering {
  const { last, unexpected, successor, expected } = evidence;
  const { n, org } = next.commit;
  const line = unexpected?.line ?? next.line;
  const isForeign = last !== undefined && org !== last.commit.org;
  const inserted = (why: string) => tampering('inserted', n, next.line, why);
  const foreign = () => inserted(`it is of the org "${org}", and a file holds one org`);

  if (successor) {
    if (isForeign) return foreign();
    if (unexpected || (n > expected && !evidence.nextIsRepeated && !evidence.followsLast(next))) {
      return tampering('reordered', expected, successor.line, `it belongs at line ${line}`);
    }
    return inserted(`commit ${expected} was due, and is at line ${successor.line}`);
  }
  if (evidence.followsLast(next) || (last === undefined && n === expected)) {
    return tampering('altered', expected, next.line, 'its org, n, prev or seq does not continue the chain');
  }
  if (last && n === expected) return ofBrokenLink(evidence, last, next);
  if (isForeign) return foreign();
  if (unexpected && resemblesCommit(unexpected)) return unreadable(expected, unexpected);
  if (n > expected) return tampering('removed', expected, line, `the next commit in the file is ${n}`);
  if (last?.commit.n === n && last.hash !== next.hash) return ofDuplicates(evidence, last, next);
  return inserted(`commit ${expected} was due`);
}

/** Two commits have the same `n`, and nothing follows from the first. */
function ofDuplicates(evidence: Evidence, first: CommitLine, second: CommitLine): Tampering {
  const { n } = first.commit;
  const forged = ({ line }: CommitLine, real: CommitLine) =>
    tampering('inserted', n, line, `the chain runs through another commit ${n}, at line ${real.line}`);
  if (first.hash === evidence.head) return forged(second, first);
  if (evidence.confirms(second.hash)) return forged(first, second);
  const message =
    `Commit ${n} is at line ${first.line} and, differently, at line ${second.line}: one was inserted, and neither a ` +
    `later commit nor a head tells which.`;
  return { kind: 'inserted', n, line: first.line, certain: false, message };
}

/** The `prev` of `next` is not the hash of `last`, so one of the two has changed. */
function ofBrokenLink(evidence: Evidence, last: CommitLine, next: CommitLine): Tampering {
  const [before, after] = [last.commit.n, next.commit.n];
  const repaired = next.text.replace(/"prev":("[^"]*"|null)/, `"prev":"${last.hash}"`);
  if (last.hash === evidence.head || evidence.confirms(hashLine(repaired))) {
    return tampering('altered', after, next.line, `its prev is not the hash of commit ${before}`);
  }
  if (evidence.confirms(next.hash)) {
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

const unreadable = (n: number, { line }: UnexpectedLine) =>
  tampering('altered', n, line, 'it is cut short or malformed');

const resemblesCommit = ({ text }: UnexpectedLine) =>
  text.startsWith('{"format":') || text.includes(',"events":[{"seq":');

const hasBody = ({ commit }: CommitLine, { hash }: UnexpectedLine) => commit.events.some(({ body }) => body === hash);
