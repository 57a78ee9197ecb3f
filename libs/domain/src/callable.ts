import { MAX_SLUG_LENGTH, Refusal } from '#api';
import { findByName } from '#template/slash';
import { type Caller, requireWorkspace } from './access.js';
import { approvalsNeeded, isApproved } from './approvals.js';
import { LIVE, type ReservedSlugs } from './names.js';
import type { OrgState } from './org-state.js';
import { GLOBAL, inWorkspace, ownedBy } from './placement.js';
import type { SkillRow } from './rows.js';
import { isAuthorAt, noSuchSkill } from './scopes.js';
import { ownerIdsOf } from './users.js';

/** Whether a skill is under a review rule and has no `live` version, so that a call cannot find it. */
export const awaitsApproval = (org: OrgState, skill: SkillRow): boolean =>
  approvalsNeeded(org, skill) > 0 && !org.labelsOf(skill.id).has(LIVE);

/** The skill with the version and content that a call gets. Undefined if it has no such label, or awaits approval. */
export function calledVersion(org: OrgState, skill: SkillRow, label?: string): SkillRow | undefined {
  const labelled = org.labelsOf(skill.id).get(label ?? LIVE);
  if (labelled) return { ...skill, version: labelled.version, content: labelled.content };
  return label === undefined && !awaitsApproval(org, skill) ? skill : undefined;
}

export const notApproved = (slug: string, version: number): Refusal =>
  new Refusal('not_found', `Version ${version} of /${slug} is not approved, so only those who can edit it can get it.`);

/** A change of settings alone, such as a deprecation, makes a version, and must not break a call that pins the one before. */
const hasLatestContent = (skill: SkillRow, version: number): boolean =>
  version >= (skill.sameContentSince ?? skill.version) && version <= skill.version;

/** What one caller can call in one workspace. The palette and every kind of call use this. */
export class CallableSkills {
  /** The skills of each scope by slug: personal, then the workspace's, then global. */
  private readonly scopes: ReadonlyMap<string, SkillRow>[];

  constructor(
    private readonly org: OrgState,
    private readonly caller: Caller,
    workspaceId: string,
    private readonly reserved: ReservedSlugs,
  ) {
    requireWorkspace(org, caller, workspaceId);
    const places = [...ownerIdsOf(org, caller.userId).map(ownedBy), inWorkspace(workspaceId), GLOBAL];
    this.scopes = places.map((place) => org.skillsAt(place));
  }

  /** Finds the nearest skill with this slug. If it lacks the label, no wider scope is tried. */
  resolve(slug: string, label?: string): SkillRow | undefined {
    const skill = this.nearest(slug);
    return skill && calledVersion(this.org, skill, label);
  }

  /**
   * Finds a version by number. Only the latest and the labelled ones can be called, and a latest one that
   * is not approved only by those who can edit it. A skill that awaits approval is tried last, since
   * the number may come from the palette, which does not list that skill.
   */
  requireVersion(slug: string, version: number, label?: string): SkillRow {
    const skills = [this.nearest(slug) ?? [], this.editableAwaitingApproval(slug)].flat();
    if (skills.length === 0) throw noSuchSkill();
    const [found] = skills.flatMap((skill) => this.versionOf(skill, version, label) ?? []);
    if (found) return found;
    if (label === undefined && skills.some((skill) => hasLatestContent(skill, version)))
      throw notApproved(slug, version);
    const fault = label === undefined ? 'is neither the latest nor labelled' : 'does not have that label';
    const remedy = `If it exists, label it: skillog label set ${slug} LABEL ${version}`;
    throw new Refusal('not_found', `Version ${version} of /${slug} ${fault}, so it cannot be called. ${remedy}`);
  }

  /** The called version of the skill with this id, if that is the skill that its slug calls here. */
  withId(id: string): SkillRow | undefined {
    const skill = this.org.get('skills', id);
    return skill && this.withSlug(skill.slug) === skill ? calledVersion(this.org, skill) : undefined;
  }

  all(): SkillRow[] {
    const slugs = new Set(this.scopes.flatMap((skills) => [...skills.keys()]));
    return [...slugs].flatMap((slug) => {
      const skill = this.withSlug(slug);
      return (skill && calledVersion(this.org, skill)) ?? [];
    });
  }

  private versionOf(skill: SkillRow, version: number, label: string | undefined): SkillRow | undefined {
    const isLatest = label === undefined && hasLatestContent(skill, version);
    if (isLatest && (isApproved(this.org, skill, version) || this.canEdit(skill))) return { ...skill, version };
    const labelled = [...this.org.labelsOf(skill.id).values()].find(
      (each) => each.version === version && each.label === (label ?? each.label),
    );
    return labelled && { ...skill, version, content: labelled.content };
  }

  private editableAwaitingApproval(slug: string): SkillRow[] {
    const named = this.reserved.has(slug) ? [] : this.scopes.flatMap((skills) => skills.get(slug) ?? []);
    return named.filter((skill) => skill.enabled && awaitsApproval(this.org, skill) && this.canEdit(skill));
  }

  private canEdit(skill: SkillRow): boolean {
    return !this.caller.key.readOnly && isAuthorAt(this.org, this.caller, skill);
  }

  private nearest(slug: string): SkillRow | undefined {
    const found = this.withSlug(slug);
    if (found || this.reserved.has(slug) || slug.length > MAX_SLUG_LENGTH) return found;
    const nameOf = (skill: SkillRow) => (calledVersion(this.org, skill) ?? skill).content.name;
    return findByName(slug, (ending) => this.withSlug(ending), nameOf);
  }

  private withSlug(slug: string): SkillRow | undefined {
    if (this.reserved.has(slug)) return undefined;
    for (const skills of this.scopes) {
      const skill = skills.get(slug);
      if (skill?.enabled && !awaitsApproval(this.org, skill)) return skill;
    }
    return undefined;
  }
}
