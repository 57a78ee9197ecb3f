// Under a review rule, a version that is not approved is a draft. Those who cannot edit a skill get no
// draft of it from any route, since whatever they can read, they can also put into a prompt.
import { type Caller, readsAll } from './access.js';
import { isApproved } from './approvals.js';
import { calledVersion } from './callable.js';
import type { OrgState } from './org-state.js';
import type { Home } from './placement.js';
import type { SkillRow } from './rows.js';
import { isAuthorAt, noSuchSkill, visibleSkill } from './scopes.js';

export const readsDrafts = (org: OrgState, caller: Caller, home: Home): boolean =>
  readsAll(caller) || isAuthorAt(org, caller, home);

/** Whether this version of a skill that is not deleted is a draft which the caller may not read. */
export function isWithheld(org: OrgState, caller: Caller, skillId: string, version: number): boolean {
  const skill = org.get('skills', skillId);
  return skill !== undefined && !isApproved(org, skill, version) && !readsDrafts(org, caller, skill);
}

/** A skill at its latest version, or at `live` if the latest is withheld. Undefined if it then has no `live`. */
export const shownVersion = (org: OrgState, caller: Caller, skill: SkillRow): SkillRow | undefined =>
  isWithheld(org, caller, skill.id, skill.version) ? calledVersion(org, skill) : skill;

export function shownSkill(org: OrgState, caller: Caller, id: string): SkillRow {
  const shown = shownVersion(org, caller, visibleSkill(org, caller, id));
  if (shown === undefined) throw noSuchSkill();
  return shown;
}
