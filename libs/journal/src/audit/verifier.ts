import { Chain } from '../chain.js';
import { type Commit, hashLine, isCommit, parseObject } from '../record.js';
import { diagnose } from './diagnose.js';
import { Evidence, type UnexpectedLine } from './evidence.js';
import type { AuditResult, CommitLine } from './findings.js';
import { MissingBodies, tamperingOf } from './missing-bodies.js';
import { Lines, NotAnExport } from './lines.js';

/** A file with no commit in so many lines is something else, and is not read on. */
const MAX_LINES_BEFORE_A_COMMIT = 1000;
const NO_COMMIT = 'it holds no commit. An export is JSON Lines ended by LF, just as `skillog audit export` wrote it.';

/** `bodies[i]` belongs to `commit.events[i]`. A listener may trust what it got only if the result is `ok`. */
export type RecordListener = (commit: Commit, bodies: (Buffer | undefined)[]) => void;

/** Checks an audit export as it streams by. It throws `NotAnExport`, and reports tampering in its result. */
export class Verifier {
  private readonly lines = new Lines((bytes, line) => this.read(bytes, line));
  private readonly chain = new Chain();
  private readonly missingBodies = new MissingBodies();
  private last: CommitLine | undefined;
  /** The bodies of `last` so far, or undefined once its record has ended. */
  private bodies: (Buffer | undefined)[] | undefined;
  /** Set from the first line that breaks the rules. */
  private evidence: Evidence | undefined;
  private linesRead = 0;
  private proved = 0;
  private erased = 0;
  private erasedAfterHead = 0;

  constructor(
    /** The hash of any commit, in lower case. */
    private readonly head?: string,
    private readonly onRecord?: RecordListener,
  ) {}

  push(chunk: Uint8Array): void {
    this.lines.push(chunk);
  }

  end(): AuditResult {
    this.lines.end();
    this.endRecord();
    const { last, evidence, head, proved, erased, erasedAfterHead } = this;
    const missing = this.missingBodies.first;
    const lacksHead = head !== undefined && proved === 0;
    if (evidence && (last ?? evidence.next)) return { ok: false, ...diagnose(evidence, missing, lacksHead) };
    if (last === undefined) throw new NotAnExport(evidence ? NO_COMMIT : 'it is empty. Did the export fail?');
    if (lacksHead) return { ok: false, ...diagnose(new Evidence(last, undefined, head), missing, true) };
    if (missing) return { ok: false, ...tamperingOf(missing) };
    const { n: commits, seq: events } = this.chain.head;
    return { ok: true, org: last.commit.org, commits, events, hash: last.hash, proved, erased, erasedAfterHead };
  }

  private read(bytes: Buffer, line: number): void {
    this.linesRead++;
    const hash = hashLine(bytes);
    if (this.takeBody(bytes, hash)) return;
    this.endRecord();

    const text = bytes.toString();
    const value = parseObject(text);
    if (isCommit(value)) this.readCommit({ commit: value, text, hash, line });
    else if (this.linesRead === 1 && value && 'skillogBackup' in value) {
      throw new NotAnExport("it is a backup, which holds every org. Make one org's with `skillog audit export`.");
    } else this.readUnexpected({ text, hash, line });
  }

  private takeBody(bytes: Buffer, hash: string): boolean {
    const { last, bodies } = this;
    if (last === undefined || bodies === undefined) return false;
    const { events } = last.commit;
    for (let i = bodies.length; i < events.length; i++) {
      if (events[i]?.body !== hash) continue;
      bodies[i] = bytes;
      return true;
    }
    return false;
  }

  private endRecord(): void {
    const { last, bodies } = this;
    if (last === undefined || bodies === undefined) return;
    this.bodies = undefined;
    const { commit, line } = last;
    commit.events.forEach(({ body, seq }, i) => {
      if (body !== undefined && bodies[i] === undefined) this.missingBodies.open(body, { n: commit.n, line, seq });
    });
    const explained = this.missingBodies.applyErasures(commit);
    this.erased += explained;
    if (this.proved > 0 && commit.n > this.proved) this.erasedAfterHead += explained;
    this.onRecord?.(commit, bodies);
  }

  private readCommit(found: CommitLine): void {
    const { commit, hash } = found;
    if (hash === this.head) this.proved = commit.n;
    const isOwn = this.last === undefined || commit.org === this.last.commit.org;
    if (this.evidence === undefined && isOwn && this.chain.judge(commit, hash) === 'accepted') {
      this.last = found;
      this.bodies = [];
      return;
    }
    this.evidence ??= new Evidence(this.last, undefined, this.head);
    this.evidence.add(found);
    this.missingBodies.applyErasures(commit);
  }

  private readUnexpected(unexpected: UnexpectedLine): void {
    const evidence = (this.evidence ??= new Evidence(this.last, unexpected, this.head));
    if (!this.last && !evidence.next && this.linesRead > MAX_LINES_BEFORE_A_COMMIT) throw new NotAnExport(NO_COMMIT);
    const missing = this.missingBodies.get(unexpected.hash);
    if (missing === undefined) return;
    const isInItsRecord =
      missing.n === this.last?.commit.n && evidence.next === undefined && unexpected !== evidence.unexpected;
    if (isInItsRecord) this.missingBodies.close(unexpected.hash);
    else missing.foundAt ??= unexpected.line;
  }
}
