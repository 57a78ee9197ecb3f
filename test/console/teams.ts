import { type Http, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';

export const GENERAL = { scope: 'workspace', workspaceId: 'general' };

/** An org whose workspace has two editors, a viewer, and the skill /greet, which was live when the rule was set. */
export async function orgUnderRule(operator: Http, approvals = 1) {
  const org = await createOrg(operator);
  const writer = await org.addMember('writer');
  const approver = await org.addMember('approver');
  const viewer = await org.addMember('viewer', { general: 'viewer' });
  const { id, inputSchema } = await createSkill(writer, 'greet', { ...GENERAL, template: 'Hello {{input}}' });
  await ok(org.admin.put('/api/review-rules/workspaces/general', { approvals }));

  const edit = (patch: object) => ok(writer.patch(`/api/skills/${id}`, patch));
  const request = (version: number, note?: string) => ok(writer.post(`/api/skills/${id}/reviews`, { version, note }));
  /** Saves a draft and asks for its review. */
  const propose = async (patch: object = { template: 'Howdy {{input}}' }) => request((await edit(patch)).version);
  const breakingPatch = { inputSchema: { ...inputSchema, required: ['input'] } };
  return { ...org, writer, approver, viewer, skillId: id as string, edit, request, propose, breakingPatch };
}

export const promptOf = async (caller: Http, message: string) => (await ok(caller.invoke(message))).prompt;
