// What `startSkillog` and `SkillogContainer` have in common.
import { randomBytes, randomUUID } from 'node:crypto';
import { SkillogClient, type Tier } from '#client';

export const ORG = 'test';
export const WORKSPACE = 'general';
const ADMIN = 'admin';

/** The variables of a new test server. The prefix lets several of them share one broker. */
export const testEnvironment = () => ({
  SKILLOG_OPERATOR_KEY: randomBytes(24).toString('hex'),
  SKILLOG_SEAL_KEY: randomBytes(32).toString('base64'),
  SKILLOG_TOPIC_PREFIX: `test-${randomUUID()}`,
  SKILLOG_RATE_LIMIT: '0',
});

/** Creates an org with one workspace and no skills, and returns its admin's key. */
export async function createTestOrg(url: string, operatorKey: string, tier: Tier): Promise<string> {
  const operator = new SkillogClient({ url, key: operatorKey });
  const { adminKey } = await operator.orgs.create({ id: ORG, tier, admin: ADMIN });
  if (adminKey === null) throw new Error('The answer with the admin key was lost.');
  const { workspaces } = new SkillogClient({ url, key: adminKey });
  await workspaces.set(WORKSPACE, {});
  await workspaces.setMember(WORKSPACE, ADMIN, { role: 'owner' });
  return adminKey;
}
