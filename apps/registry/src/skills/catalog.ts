import { Injectable } from '@nestjs/common';
import { type Page, refusalOf, type Skill } from '#api';
import { canSee, matches, requireWorkspace, ReservedSlugs, viewBuiltins, viewSkill, visibleSkill } from '#domain';
import { pageOf } from '#http';
import type { MemberVisit } from '../access/visit.js';
import type { SkillQuery } from './skill.dto.js';

/** What a caller can see: their part of the org's skills, and the builtins. */
@Injectable()
export class Catalog {
  private readonly builtins: Skill[];

  constructor(reserved: ReservedSlugs) {
    this.builtins = viewBuiltins(reserved);
  }

  list({ org, caller }: MemberVisit, query: SkillQuery): Page<Skill> {
    if (query.workspaceId !== undefined) requireWorkspace(org, caller, query.workspaceId);
    const q = query.q?.toLowerCase();
    const exact = (['slug', 'scope', 'origin', 'workspaceId'] as const).filter((field) => query[field] !== undefined);
    const visible = org.all('skills').filter((skill) => canSee(org, caller, skill));
    const found = [...visible.map(viewSkill), ...this.builtins].filter(
      (skill) => exact.every((field) => skill[field] === query[field]) && (!q || matches(skill.slug, skill, q)),
    );
    return pageOf(found, query, ({ slug, id }) => `${slug} ${id}`);
  }

  find({ org, caller }: MemberVisit, id: string): Skill {
    return this.builtins.find((builtin) => builtin.id === id) ?? viewSkill(visibleSkill(org, caller, id));
  }

  requireNotBuiltin(id: string): void {
    if (!this.builtins.some((builtin) => builtin.id === id)) return;
    const message = 'A builtin skill is run by the host chat, and cannot be changed or compiled here.';
    throw refusalOf('read_only_skill', [{ path: '', message }]);
  }
}
