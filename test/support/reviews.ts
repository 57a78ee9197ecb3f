import { type Http, ok } from './http.js';
import { createOrg, createSkill } from './org.js';

export const TEAM = { scope: 'workspace', workspaceId: 'general' };

export const setRule = (admin: Http, approvals: number, place = 'workspaces/general') =>
  ok(admin.put(`/api/review-rules/${place}`, { approvals }));

export const ask = (asker: Http, { id, version }) => ok(asker.post(`/api/skills/${id}/reviews`, { version }));

export const approve = (approver: Http, { id }) => approver.post(`/api/reviews/${id}/approve`);

export const edit = (editor: Http, { id }, patch: object) => ok(editor.patch(`/api/skills/${id}`, patch));

/** The prompt that a message gives, or undefined if it is no call. */
export const served = async (caller: Http, message: string, workspace?: string) =>
  (await ok(caller.invoke(message, workspace))).prompt;

/** An org whose workspace `general` has a review rule, three editors and a viewer. */
export async function createTeam(operator: Http, approvals = 1) {
  const org = await createOrg(operator);
  const [writer, second, third] = await Promise.all(['writer', 'second', 'third'].map((id) => org.addMember(id)));
  const viewer = await org.addMember('viewer', { general: 'viewer' });
  await setRule(org.admin, approvals);

  /** An admin whose key comes from the operator, and so from nobody who could write a skill. */
  const addAdmin = async (userId: string) =>
    operator.as((await ok(operator.post(`/api/orgs/${org.id}/admin-keys`, { userId }))).key);

  /** Has a version that `writer` saved approved by as many as the rule needs. */
  async function publish(skill) {
    const review = await ask(writer, skill);
    for (const approver of [second, third].slice(0, review.approvalsNeeded)) await ok(approve(approver, review));
    return skill;
  }

  const draft = (slug: string, template: string, fields = {}) =>
    createSkill(writer, slug, { ...TEAM, template, ...fields });

  return { ...org, writer, second, third, viewer, addAdmin, publish, draft };
}
