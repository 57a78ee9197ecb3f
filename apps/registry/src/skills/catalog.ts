import { Injectable } from '@nestjs/common';
import { type Page, Refusal, refusalOf, type Skill } from '#api';
import {
  canRestore,
  canSee,
  matches,
  readOnly,
  requireWorkspace,
  ReservedSlugs,
  skillOf,
  type Target,
  viewBuiltins,
  viewSkill,
  visibleSkill,
} from '#domain';
import { ifMatchOf, pageOf } from '#http';
import type { MemberVisit } from '../access/visit.js';
import type { SkillQuery } from './skill.dto.js';

/** Times are compared as text, and a later one would be written with a sign. */
const LAST_SORTABLE_TIME = Date.parse('9999-12-31T23:59:59.999Z');

/** What a caller can see: their part of the org's skills, and the builtins. */
@Injectable()
export class Catalog {
  private readonly builtins: Skill[];

  constructor(reserved: ReservedSlugs) {
    this.builtins = viewBuiltins(reserved);
  }

  list(visit: MemberVisit, query: SkillQuery): Page<Skill> {
    if (query.workspaceId !== undefined) requireWorkspace(visit.org, visit.caller, query.workspaceId);
    const q = query.q?.toLowerCase();
    const exact = (['scope', 'origin', 'workspaceId'] as const).filter((field) => query[field] !== undefined);
    const slugs = query.slug === undefined ? undefined : new Set(query.slug.split(','));
    const found = this.candidates(visit, query).filter(
      (skill) =>
        (slugs?.has(skill.slug) ?? true) &&
        exact.every((field) => skill[field] === query[field]) &&
        (!q || matches(skill.slug, skill, q)),
    );
    return pageOf(found, query, ({ slug, id }) => `${slug} ${id}`, {
      bytesOf: (skill) => JSON.stringify(skill).length,
    });
  }

  find({ org, caller }: MemberVisit, id: string): Skill {
    return this.builtins.find((builtin) => builtin.id === id) ?? viewSkill(org, visibleSkill(org, caller, id));
  }

  /** The skill that a write is meant for. */
  targetOf(visit: MemberVisit, id: string): Target {
    this.requireNotBuiltin(id);
    return { id, ifVersion: ifMatchOf(visit.exchange.request) };
  }

  requireNotBuiltin(id: string): void {
    if (!this.builtins.some((builtin) => builtin.id === id)) return;
    throw readOnly('A builtin skill is run by the host chat. It has no history, and cannot be changed or compiled.');
  }

  private candidates(visit: MemberVisit, { asOf, deleted }: SkillQuery): Skill[] {
    if (deleted === 'true' && asOf !== undefined) {
      throw refusalOf('invalid_request', [{ path: 'deleted', message: 'does not go with asOf' }]);
    }
    if (deleted === 'true') return restorable(visit);
    const { org, caller } = visit;
    const state = asOf === undefined ? org : stateAt(visit, asOf);
    const skills = state.all('skills').filter((skill) => canSee(org, caller, skill));
    return [...skills.map((skill) => viewSkill(state, skill)), ...this.builtins];
  }
}

function stateAt({ org, caller, past }: MemberVisit, asOf: string) {
  if (caller.role !== 'admin') throw new Refusal('forbidden', 'Only an org admin can look at the past registry.');
  const seq = /^\d+$/.test(asOf) ? Number(asOf) : past.seqAt(inUtc(asOf));
  return seq >= org.seq ? org : past.skillsAt(seq);
}

function inUtc(time: string): string {
  // A "+" that was not percent-encoded arrives as a space.
  return new Date(Math.min(Date.parse(time.replace(' ', '+')), LAST_SORTABLE_TIME)).toISOString();
}

function restorable({ org, caller, past }: MemberVisit): Skill[] {
  return past.everDeleted().flatMap((id) => {
    const last = canRestore({ org, caller }, past, id) && past.version(id, past.tombstone(id)?.data.version ?? 0);
    return last ? viewSkill(org, skillOf(last)) : [];
  });
}
