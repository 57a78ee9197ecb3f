import { Injectable } from '@nestjs/common';
import { invalidRequest, type LabelsQuery, type Page, Refusal, type Skill, type SkillQuery } from '#api';
import * as domain from '#domain';
import { decodeCursor, encodeCursor, ifMatchOf, limitOf, PAGE_BYTES } from '#http';
import { Query, SkillIndex } from '#search';
import type { MemberContext } from '../access/request-context.js';

/** Times are compared as text, and a year after 9999 would start with "+" and sort first. */
const LAST_SORTABLE_TIME = Date.parse('9999-12-31T23:59:59.999Z');

/** Lists and finds the skills that a caller can see: their part of the org's, and the builtins. */
@Injectable()
export class SkillFinder {
  private readonly builtins: Skill[];
  private lastSearchOfPast: Promise<unknown> = Promise.resolve();

  constructor(reserved: domain.ReservedSlugs) {
    this.builtins = domain.viewBuiltins(reserved);
  }

  async list(ctx: MemberContext, query: SkillQuery): Promise<Page<Skill>> {
    const search = new Query(query);
    if (query.workspaceId !== undefined) domain.requireWorkspace(ctx.org, ctx.caller, query.workspaceId);
    if (query.deleted) {
      if (query.asOf === undefined) return deletedSkills(ctx, query, search);
      throw invalidRequest('deleted', 'does not go with asOf');
    }
    if (query.asOf === undefined || search.isEmpty) return await this.pageOf(ctx, query, search);
    // Each search of the past holds a copy of the org and an index of it, so they take turns.
    const page = this.lastSearchOfPast.then(() => this.pageOf(ctx, query, search));
    this.lastSearchOfPast = page.then(
      () => undefined,
      () => undefined,
    );
    return await page;
  }

  find({ org, caller }: MemberContext, id: string): Skill {
    return (
      this.builtins.find((builtin) => builtin.id === id) ?? domain.viewSkill(org, domain.shownSkill(org, caller, id))
    );
  }

  /**
   * A version whose text the caller may read. The default is the latest or, under a review rule, `live`,
   * so that no installer gets a draft without asking for it. Admins and auditors can read a deleted skill's too.
   */
  findVersion(ctx: MemberContext, id: string, version: number | undefined): domain.SkillRow {
    this.requireNotBuiltin(id);
    const { org, caller, past } = ctx;
    const last = domain.requireHistoryAccess(org, caller, past, id);
    const skill = org.get('skills', id);
    if (version === undefined && skill && domain.approvalsNeeded(org, skill) > 0) {
      const live = domain.calledVersion(org, skill);
      if (live) return live;
      throw new Refusal(
        'review_required',
        `/${skill.slug} has no approved version. To read a draft, name its version.`,
      );
    }
    const wanted = version ?? last;
    // An install asks for each file of the latest or a labelled version, and those are in memory.
    const inUse = [skill, ...org.labelsOf(id).values()].find((holder) => holder?.version === wanted);
    if (skill && inUse && !domain.isWithheld(org, caller, id, wanted))
      return { ...skill, version: wanted, content: inUse.content };
    return domain.skillOf(domain.visibleVersion(ctx, past, id, wanted));
  }

  /** The skill that a write is meant for. */
  targetOf(ctx: MemberContext, id: string, { ifLabels }: LabelsQuery = {}): domain.Target {
    this.requireNotBuiltin(id);
    return { id, ifVersion: ifMatchOf(ctx.exchange.request), ifLabels: ifLabels?.split(',').filter(Boolean) };
  }

  requireNotBuiltin(id: string): void {
    if (!this.builtins.some((builtin) => builtin.id === id)) return;
    throw domain.readOnly(
      'A builtin skill is run by the host chat. It has no history, and cannot be changed or compiled.',
    );
  }

  private async pageOf(ctx: MemberContext, query: SkillQuery, search: Query): Promise<Page<Skill>> {
    const { org } = ctx;
    const state = query.asOf === undefined ? org : stateAt(ctx, String(query.asOf));
    const filter = new SkillFilter(query);
    const index = SkillIndex.ofLatest(state, this.builtins);
    await index.prepare(search);
    if (!ctx.isStillAllowed()) {
      throw new Refusal('unauthenticated', 'The key or login lost its access during the search.');
    }
    const select = (id: string) => {
      const skill = state.get('skills', id);
      if (skill === undefined) return this.builtins.find((builtin) => builtin.id === id && filter.allows(builtin));
      const isWanted = domain.canSee(org, ctx.caller, skill) && filter.allows(skill);
      return isWanted ? domain.shownVersion(state, ctx.caller, skill) : undefined;
    };
    const view = (skill: domain.SkillRow | Skill) => ('content' in skill ? domain.viewSkill(state, skill) : skill);
    const bytesOf = (skill: domain.SkillRow | Skill) => JSON.stringify(skill).length;
    const { items, next } = index.page(search, { cursor: query.cursor, limit: limitOf(query), select, bytesOf });
    return { items: items.map(view), next };
  }
}

function stateAt({ org, caller, past }: MemberContext, asOf: string) {
  if (!domain.readsAll(caller))
    throw new Refusal('forbidden', 'Only an org admin or an auditor can look at the past registry.');
  const seq = /^\d+$/.test(asOf) ? Number(asOf) : past.seqAt(inUtc(asOf));
  return seq >= org.seq ? org : past.skillsAt(seq);
}

function inUtc(time: string): string {
  // A "+" that was not percent-encoded arrives as a space.
  return new Date(Math.min(Date.parse(time.replace(' ', '+')), LAST_SORTABLE_TIME)).toISOString();
}

/** A page ends early, perhaps empty, once this many skills have been read from history for it. */
const MAX_READ = 2000;

/** One page of the deleted skills that the caller could restore, read from history as needed. */
function deletedSkills({ org, caller, past }: MemberContext, query: SkillQuery, search: Query): Page<Skill> {
  const filter = new SkillFilter(query);
  // An auditor restores nothing, but finds a deleted skill's history through the list that an admin gets.
  const reader: domain.Caller = domain.readsAll(caller) ? { ...caller, role: 'admin' } : caller;
  let after = decodeCursor(query.cursor);
  const items: Skill[] = [];
  const read = { skills: 0, bytes: 0 };
  for (const { deleted, key } of everDeleted(past, search.slug, after)) {
    if (org.get('skills', deleted.id) || !domain.canSee(org, caller, deleted)) continue;
    const place = domain.placeOfReturn(org, deleted.id, deleted, deleted.seq);
    if (!filter.allowsPlace({ ...place, slug: deleted.slug })) continue;
    if (read.skills++ === MAX_READ || read.bytes >= PAGE_BYTES) return { items, next: encodeCursor(after) };
    if (domain.canRestore({ org, caller: reader }, past, deleted.id)) {
      const skill = domain.viewSkill(org, {
        ...domain.skillOf(domain.readableVersion(past, deleted.id, deleted.version)),
        ...place,
      });
      read.bytes += JSON.stringify(skill).length;
      if (filter.allows(skill) && search.matches(skill)) {
        if (items.length === limitOf(query)) return { items, next: encodeCursor(after) };
        items.push({ ...skill, deletedBy: deleted.actor, deletedAt: deleted.time });
      }
    }
    after = key;
  }
  return { items, next: null };
}

/**
 * The skills that were ever deleted, after the one whose key is `after`. Those with the slug `first`
 * come first, and the rest by slug, since ranking them would mean reading all of them for each page.
 */
function* everDeleted(past: MemberContext['past'], first: string, after: string) {
  const [slug = '', id = '', mark] = after.split(' ');
  const isAmongFirst = after === '' || mark === 'first';
  for (const deleted of isAmongFirst && first !== '' ? past.everDeleted(first, id) : []) {
    if (deleted.slug !== first) break;
    yield { deleted, key: `${deleted.slug} ${deleted.id} first` };
  }
  for (const deleted of isAmongFirst ? past.everDeleted('', '') : past.everDeleted(slug, id)) {
    if (deleted.slug !== first) yield { deleted, key: `${deleted.slug} ${deleted.id}` };
  }
}

/** The conditions that a list's query puts on each skill, besides `q` and `tag`. */
class SkillFilter {
  private readonly slugs: ReadonlySet<string> | undefined;

  constructor(private readonly query: SkillQuery) {
    this.slugs = query.slug === undefined ? undefined : new Set(query.slug.split(','));
  }

  /** The conditions that can be checked without reading the skill's text. */
  allowsPlace(skill: domain.Placement & { slug: string }): boolean {
    const { scope = domain.scopeOf(skill), workspaceId = skill.workspaceId } = this.query;
    return (
      scope === domain.scopeOf(skill) && workspaceId === skill.workspaceId && (this.slugs?.has(skill.slug) ?? true)
    );
  }

  allows(skill: domain.SkillRow | Skill): boolean {
    const { origin = skill.origin } = this.query;
    return origin === skill.origin && this.allowsPlace(skill as Skill & domain.Placement);
  }
}
