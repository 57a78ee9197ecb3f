import { Injectable } from '@nestjs/common';
import { type Page, Refusal, refusalOf, type Skill } from '#api';
import {
  canSee,
  readOnly,
  requireWorkspace,
  ReservedSlugs,
  type Target,
  viewBuiltins,
  viewSkill,
  visibleSkill,
} from '#domain';
import { ifMatchOf, pageOf } from '#http';
import type { MemberContext } from '../access/request-context.js';
import { deletedSkills } from './deleted.js';
import { SkillFilter } from './filter.js';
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

  list(ctx: MemberContext, query: SkillQuery): Page<Skill> {
    if (query.workspaceId !== undefined) requireWorkspace(ctx.org, ctx.caller, query.workspaceId);
    if (query.deleted === 'true') {
      if (query.asOf === undefined) return deletedSkills(ctx, query);
      throw refusalOf('invalid_request', [{ path: 'deleted', message: 'does not go with asOf' }]);
    }
    const filter = new SkillFilter(query);
    const found = this.candidates(ctx, query).filter((skill) => filter.allows(skill));
    return pageOf(found, query, ({ slug, id }) => `${slug} ${id}`, {
      bytesOf: (skill) => JSON.stringify(skill).length,
    });
  }

  find({ org, caller }: MemberContext, id: string): Skill {
    return this.builtins.find((builtin) => builtin.id === id) ?? viewSkill(org, visibleSkill(org, caller, id));
  }

  /** The skill that a write is meant for. */
  targetOf(ctx: MemberContext, id: string): Target {
    this.requireNotBuiltin(id);
    return { id, ifVersion: ifMatchOf(ctx.exchange.request) };
  }

  requireNotBuiltin(id: string): void {
    if (!this.builtins.some((builtin) => builtin.id === id)) return;
    throw readOnly('A builtin skill is run by the host chat. It has no history, and cannot be changed or compiled.');
  }

  private candidates(ctx: MemberContext, { asOf }: SkillQuery): Skill[] {
    const { org, caller } = ctx;
    const state = asOf === undefined ? org : stateAt(ctx, asOf);
    const skills = state.all('skills').filter((skill) => canSee(org, caller, skill));
    return [...skills.map((skill) => viewSkill(state, skill)), ...this.builtins];
  }
}

function stateAt({ org, caller, past }: MemberContext, asOf: string) {
  if (caller.role !== 'admin') throw new Refusal('forbidden', 'Only an org admin can look at the past registry.');
  const seq = /^\d+$/.test(asOf) ? Number(asOf) : past.seqAt(inUtc(asOf));
  return seq >= org.seq ? org : past.skillsAt(seq);
}

function inUtc(time: string): string {
  // A "+" that was not percent-encoded arrives as a space.
  return new Date(Math.min(Date.parse(time.replace(' ', '+')), LAST_SORTABLE_TIME)).toISOString();
}
