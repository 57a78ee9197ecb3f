import { MAX_SLUG_LENGTH, Refusal } from '#api';
import { findByName } from '#template/slash';
import { type Caller, requireWorkspace, roleIn } from './access.js';
import { LIVE, type ReservedSlugs } from './names.js';
import type { OrgState } from './org-state.js';
import { GLOBAL, inWorkspace, ownedBy, type Placement, placementKey } from './placement.js';
import type { SkillRow } from './rows.js';
import { isCreatorOf, ownerIdsOf, owns } from './users.js';

export function canSee(org: OrgState, caller: Caller, { ownerId, workspaceId }: Placement): boolean {
  if (ownerId !== null) return caller.role === 'admin' || owns(org, caller.userId, ownerId);
  return workspaceId === null || roleIn(org, caller, workspaceId) !== undefined;
}

/** A skill that is hidden, deleted or unknown gets the same refusal, so that none is revealed. */
export function noSuchSkill(): Refusal {
  return new Refusal('not_found', 'There is no such skill, or it is not available to you. See yours: skillog list');
}

export function visibleSkill(org: OrgState, caller: Caller, id: string): SkillRow {
  const skill = org.get('skills', id);
  if (skill === undefined || !canSee(org, caller, skill)) throw noSuchSkill();
  return skill;
}

/** The right to create a skill at a placement is also the right to edit the skills there. */
export function requireAuthorAt(org: OrgState, caller: Caller, { ownerId, workspaceId }: Placement): void {
  if (ownerId !== null) {
    if (!owns(org, caller.userId, ownerId))
      throw new Refusal('forbidden', 'Only its author can edit a personal skill.');
  } else if (workspaceId !== null) {
    if (requireWorkspace(org, caller, workspaceId) === 'viewer') {
      throw new Refusal('forbidden', "A viewer cannot change a workspace's skills. Ask an owner for the editor role.");
    }
  } else if (caller.role !== 'admin') {
    throw new Refusal('forbidden', 'Only an org admin can change global skills. Use a personal or workspace scope.');
  }
}

/**
 * A move needs the right to write in both places. Taking a skill away from a team needs more than
 * an editor's role, and an admin can undo it: they may move anyone's personal skill back to where
 * it was last shared.
 */
export function requireMover(org: OrgState, caller: Caller, skill: SkillRow, to: Placement): void {
  const before = org.get('sharedBefore', skill.id);
  if (caller.role === 'admin' && before && skill.ownerId !== caller.userId) {
    if (placementKey(before) === placementKey(to)) return;
    const place = before.workspaceId === null ? 'the global scope' : `the workspace ${before.workspaceId}`;
    throw new Refusal('forbidden', `An admin can only move this personal skill back to ${place}, where it was shared.`);
  }
  requireAuthorAt(org, caller, skill);
  requireAuthorAt(org, caller, to);
  if (skill.workspaceId === null || isCreatorOf(org, caller.userId, skill)) return;
  if (roleIn(org, caller, skill.workspaceId) === 'owner') return;
  const detail = "Only its creator, the workspace's owners and org admins can move a skill out of a workspace.";
  throw new Refusal('forbidden', detail);
}

/** A creator may delete a skill even out of their sight, unless it is someone's personal one. */
export function isOwnToDelete(org: OrgState, userId: string, skill: SkillRow): boolean {
  return skill.ownerId === null ? isCreatorOf(org, userId, skill) : owns(org, userId, skill.ownerId);
}

/** The skill with the version and content that a call gets. Undefined if it has no such label. */
export function calledVersion(org: OrgState, skill: SkillRow, label?: string): SkillRow | undefined {
  const labelled = org.labelsOf(skill.id).get(label ?? LIVE);
  if (labelled) return { ...skill, version: labelled.version, content: labelled.content };
  return label === undefined ? skill : undefined;
}

/** What one caller can call in one workspace. The palette and every kind of call use this. */
export class CallableSkills {
  /** The skills of each scope by slug: personal, then the workspace's, then global. */
  private readonly scopes: ReadonlyMap<string, SkillRow>[];

  constructor(
    private readonly org: OrgState,
    caller: Caller,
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

  /** Finds a version by number. Only the latest and the labelled ones can be called. */
  requireVersion(slug: string, version: number, label?: string): SkillRow {
    const skill = this.nearest(slug);
    if (skill === undefined) throw noSuchSkill();
    if (label === undefined && version === skill.version) return skill;
    const labelled = [...this.org.labelsOf(skill.id).values()].find(
      (each) => each.version === version && each.label === (label ?? each.label),
    );
    if (labelled) return { ...skill, version, content: labelled.content };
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
      if (skill?.enabled) return skill;
    }
    return undefined;
  }
}
