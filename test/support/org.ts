import { randomUUID } from 'node:crypto';
import { type Http, ok } from './http.js';

/** A new org with the workspace `general`, and ways to fill it. */
export async function createOrg(operator: Http, tier = 'enterprise', id = `org-${randomUUID().slice(0, 8)}`) {
  const { adminKey } = await ok(operator.post('/api/orgs', { id, tier, admin: 'root' }));
  const admin = operator.as(adminKey);
  await ok(admin.put('/api/workspaces/general', {}));

  const keyFor = async (body: object) => admin.as((await ok(admin.post('/api/keys', body))).key);

  /** `roles` maps workspaces to the member's role there. */
  async function addMember(userId: string, roles: Record<string, string> = { general: 'editor' }) {
    const member = encodeURIComponent(userId);
    await ok(admin.put(`/api/members/${member}`, { role: 'member' }));
    for (const [ws, role] of Object.entries(roles))
      await ok(admin.put(`/api/workspaces/${ws}/members/${member}`, { role }));
    return keyFor({ userId });
  }

  return { id, admin, addMember, keyFor };
}

/** A valid skill that takes its text as `input`. */
export const draft = (slug: string, fields: object = {}) => ({
  slug,
  description: `The skill ${slug}`,
  template: `${slug}: {{input}}`,
  inputSchema: { type: 'object', properties: { input: { type: 'string', description: 'Any text' } } },
  ...fields,
});

export const createSkill = (author: Http, slug: string, fields: object = {}) =>
  ok(author.post('/api/skills', draft(slug, fields)));
