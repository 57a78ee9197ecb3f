import { type Feed, type FeedItem, invalidRequest, type Publication, type PublishedFeed, Refusal } from '#api';
import { calledVersion, type OrgState, scopeOf, viewEventInFeed } from '#domain';
import { PAGE_BYTES } from '#http';
import type { MemberContext } from '../access/request-context.js';

/** One page searches at most this many events, so it can be empty and still have a `next`. */
const MAX_SEARCHED = 2000;

/** Reads one caller's feed, page by page. */
export class FeedReader {
  private after: number;
  /**
   * A review rule changes what followers get without an event for each skill. So their cursors end in
   * the `seq` of the last rule that was set, and a later one makes them read everything again.
   */
  private readonly ruleMark: string;

  constructor(
    private readonly ctx: MemberContext,
    private readonly journalId: string,
    cursor: string | undefined,
    isPublished: boolean,
  ) {
    this.ruleMark = isPublished ? ruleMarkOf(ctx.org) : '';
    this.after = cursor === undefined ? 0 : this.seqOf(cursor);
  }

  /** The events that the caller may see, oldest first. */
  changes(limit: number, maxBytes = PAGE_BYTES): Feed {
    const items: FeedItem[] = [];
    let bytes = 0;
    let searched = 0;
    for (const past of this.ctx.past.search({ after: this.after, limit: MAX_SEARCHED, withoutFiles: true })) {
      if (items.length === limit || bytes >= maxBytes) return { items, ...this.position() };
      searched++;
      const item = viewEventInFeed(this.ctx, past.event, past.bodyLine);
      this.after = past.event.seq;
      if (item === undefined) continue;
      items.push({ ...item, cursor: this.cursorAt(this.after) });
      bytes += past.bodyLine?.length ?? 0;
    }
    if (searched < MAX_SEARCHED) this.after = this.ctx.org.seq;
    return { items, ...this.position() };
  }

  /** Gives a follower each changed global skill as it is now, without old versions or drafts. */
  publications(limit: number): PublishedFeed {
    const { org, past } = this.ctx;
    if (ruleMarkOf(org) !== this.ruleMark) throw mustReadAgain();
    const changed = past.latestShared(this.after, limit);
    const items: Publication[] = [];
    let bytes = 0;
    for (const { seq, skill: skillId } of changed) {
      if (bytes >= PAGE_BYTES) break;
      const item = publicationOf(org, skillId);
      items.push(item);
      bytes += JSON.stringify(item).length;
      this.after = seq;
    }
    if (items.length === changed.length && changed.length < limit) this.after = org.seq;
    return { items, ...this.position() };
  }

  private position() {
    const cursor = this.cursorAt(this.after);
    return { next: this.after < this.ctx.org.seq ? cursor : null, cursor };
  }

  /**
   * A cursor includes its commit's hash, because a journal that is restored from an older copy of
   * its files keeps its id but has other commits.
   */
  private cursorAt(seq: number): string {
    return `${this.journalId}.${seq}.${this.ctx.past.hashAt(seq)?.slice(0, 12) ?? ''}${this.ruleMark}`;
  }

  private seqOf(cursor: string): number {
    const [, bare, within] = /^(?:(\d{1,15})|[^.]+\.(\d{1,15})\.\w*)$/.exec(cursor) ?? [];
    if ((bare ?? within) === undefined) {
      throw invalidRequest('after', 'must be a `cursor` of this feed, or a seq');
    }
    const seq = Number(bare ?? within);
    if (seq <= this.ctx.org.seq && (bare !== undefined || cursor === this.cursorAt(seq))) return seq;
    throw mustReadAgain();
  }
}

function ruleMarkOf(org: OrgState): string {
  const set = org.get('reviewRuleSet');
  return set ? `_${set.seq}` : '';
}

function mustReadAgain(): Refusal {
  const cause = 'This cursor is from another journal, as after a restore, or from before a review rule was set.';
  return new Refusal('resync', `${cause} Read the feed from its start.`);
}

/** Followed skills are never passed on, so registries that follow each other cannot loop. */
function publicationOf(org: OrgState, skillId: string): Publication {
  const skill = org.get('skills', skillId);
  const called = skill?.origin === 'custom' && scopeOf(skill) === 'global' ? calledVersion(org, skill) : undefined;
  if (called === undefined) return { skillId, skill: null };
  const { slug, version, enabled, content, deprecated } = called;
  return { skillId, skill: { slug, version, enabled, ...content }, deprecated };
}
