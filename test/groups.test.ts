import { afterAll, expect, test } from 'vitest';
import { cliOf } from './support/cli.js';
import { listAll, ok } from './support/http.js';
import { listen } from './support/mcp.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { refused } from './support/problem.js';
import { startServer, tempDir } from './support/server.js';
import { startTokenIssuer } from './support/token-issuer.js';

const issuer = await startTokenIssuer();
afterAll(() => void issuer.http.close());
const flags = ['--oidc-issuer', issuer.url, '--oidc-audience', 'skillog', '--oidc-groups-claim', 'access.teams'];
const { operator } = await startServer({ args: flags });
const GENERAL = { scope: 'workspace', workspaceId: 'general' };

async function newOrg() {
  const org = await createOrg(operator);
  await createSkill(org.admin, 'echo', GENERAL);
  const login = async (sub: string, teams: unknown, claims = {}) =>
    operator.as(await issuer.sign({ org: org.id, sub, access: { teams }, ...claims }));
  const grant = (group: string, role: string, place = '/api/workspaces/general') =>
    ok(org.admin.put(`${place}/groups/${encodeURIComponent(group)}`, { role }));
  return { ...org, login, grant };
}

const rolesOf = async (caller) => {
  const { role, workspaces } = await ok(caller.get('/api/me'));
  return [role, ...workspaces.map(({ id, role }) => `${id}:${role}`)];
};

test("a group's role in a workspace admits its users, and changes at once for the tokens that they hold", async () => {
  const { admin, login, grant } = await newOrg();
  const user = await login('user', ['other', 'support']);
  expect((await refused(user.get('/api/me'), 403, 'forbidden')).detail).toMatch(/user, is not a member.*no group/);
  expect((await refused((await login('user', [])).get('/api/me'), 403, 'forbidden')).detail).toMatch(/names no groups/);

  expect(await grant('support', 'editor')).toEqual({ workspaceId: 'general', group: 'support', role: 'editor' });
  expect(await ok(user.get('/api/me'))).toMatchObject({ role: 'member', isMember: false, keyId: null });
  await createSkill(user, 'ours', GENERAL);
  expect((await ok(user.invoke('/ours x'))).prompt).toBe('ours: x');

  await grant('support', 'viewer');
  await refused(user.post('/api/skills', draft('more', GENERAL)), 403, 'forbidden');
  const stream = await listen(user);
  await ok(admin.delete('/api/workspaces/general/groups/support'));
  for (const answer of [user.invoke('/echo'), user.get('/api/skills')]) await refused(answer, 403, 'forbidden');
  expect([stream.status, await stream.text]).toEqual([200, expect.stringMatching(/^: open/)]);
});

test('a user has the highest role of their groups, their claims and their membership', async () => {
  const { login, grant, addMember } = await newOrg();
  await Promise.all([grant('readers', 'viewer'), grant('leads', 'owner'), addMember('member', { general: 'editor' })]);
  expect(await rolesOf(await login('user', ['leads', 'readers']))).toEqual(['member', 'general:owner']);
  expect(await rolesOf(await login('member', ['readers']))).toEqual(['member', 'general:editor']);
  const claimed = await login('user', ['readers'], { roles: ['skillog:general:editor'] });
  expect(await rolesOf(claimed)).toEqual(['member', 'general:editor']);
});

test('groups make admins, auditors who change nothing, and plain members', async () => {
  const { admin, login, grant } = await newOrg();
  for (const role of ['admin', 'auditor', 'member']) await grant(`${role}s`, role, '/api');
  await grant('writers', 'editor');
  expect(await rolesOf(await login('a', ['members']))).toEqual(['member']);
  expect(await rolesOf(await login('b', ['auditors', 'admins']))).toEqual(['admin', 'general:owner']);
  expect(await rolesOf(await login('root', ['auditors']))).toEqual(['admin', 'general:owner']);
  expect(await rolesOf(await login('c', [], { roles: ['skillog:auditor'] }))).toEqual(['auditor', 'general:viewer']);

  const auditor = await login('d', ['members', 'auditors', 'writers']);
  await ok(auditor.get('/api/events'));
  await refused(auditor.post('/api/skills', draft('mine')), 403, 'forbidden');
  await ok(admin.delete('/api/groups/auditors'));
  expect(await rolesOf(auditor)).toEqual(['member', 'general:editor']);
  // Nobody can tell whether a group still has users, so it does not stand in for the last admin.
  await refused(admin.delete('/api/members/root'), 409, 'last_admin');
});

test.each([
  ['/eng/platform team', ['/eng/platform team'], 200],
  ['CN=Staff,OU=Città', 'CN=Staff,OU=Città', 200],
  ['__proto__', ['__proto__'], 200],
  ['staff', ['Staff', 'staff ', '/staff'], 403],
  ['staff', 'all staff', 403],
  ['7', [7, null, { name: '7' }, ['7']], 403],
  ['staff', undefined, 403],
])('the group %j and the claim %j give %i', async (group, claim, status) => {
  const { login, grant } = await newOrg();
  await grant(group, 'viewer');
  expect((await (await login('user', claim)).invoke('/echo')).status).toBe(status);
});

test("a group's role counts in its own org alone, and never for a key", async () => {
  const [first, second] = await Promise.all([newOrg(), newOrg()]);
  await first.grant('staff', 'admin', '/api');
  await refused((await second.login('user', ['staff'])).get('/api/me'), 403, 'forbidden');

  const { detail } = await refused((await first.login('user', ['staff'])).post('/api/keys', {}), 404, 'not_found');
  expect(detail).toContain('only members have keys');
  await first.addMember('member', {});
  const { key } = await ok((await first.login('member', ['staff'])).post('/api/keys', {}));
  expect(await rolesOf(operator.as(key))).toEqual(['member']);
});

test('an owner gives roles only to groups that an admin has let in', async () => {
  const { addMember, grant } = await newOrg();
  const owner = await addMember('owner', { general: 'owner' });
  const path = '/api/workspaces/general/groups/everyone';
  await refused(owner.put(path, { role: 'viewer' }), 403, 'forbidden');
  await grant('everyone', 'member', '/api');
  await ok(owner.put(path, { role: 'viewer' }));
  await refused(owner.with({ 'if-none-match': '*' }).put(path, { role: 'owner' }), 412, 'version_conflict');
  await ok(owner.delete(path));
  await refused(owner.with({ 'if-match': '*' }).put(path, { role: 'owner' }), 412, 'version_conflict');
  await refused(owner.delete(path), 404, 'not_found');
});

test('editors by group review one another', async () => {
  const { admin, login, grant } = await newOrg();
  await grant('writers', 'editor');
  await ok(admin.put('/api/review-rules/workspaces/general', { approvals: 1 }));
  const [writer, approver] = await Promise.all(['writer', 'approver'].map((user) => login(user, ['writers'])));
  const { id } = await createSkill(writer, 'greet', GENERAL);
  const review = await ok(writer.post(`/api/skills/${id}/reviews`, { version: 1 }));
  await refused(writer.post(`/api/reviews/${review.id}/approve`), 403, 'forbidden');
  await ok(approver.post(`/api/reviews/${review.id}/approve`));
  expect((await ok(writer.invoke('/greet x'))).prompt).toBe('greet: x');
});

test('members, groups and keys are searched in any letter case', async () => {
  const { admin, addMember, grant, keyFor } = await newOrg();
  await Promise.all([addMember('Writer'), addMember('viewer'), grant('Writers', 'editor'), grant('staff', 'viewer')]);
  await keyFor({ service: true, name: 'Rewrite bot' });
  const found = async (path: string) => listAll(admin, `${path}?q=+wRITE`);
  expect(await found('/api/members')).toMatchObject([{ userId: 'Writer' }]);
  expect(await found('/api/workspaces/general/members')).toMatchObject([{ userId: 'Writer' }]);
  expect(await found('/api/workspaces/general/groups')).toMatchObject([{ group: 'Writers' }]);
  expect(await found('/api/keys')).toMatchObject([{ userId: 'Writer' }, { name: 'Rewrite bot' }]);
});

test('`skillog group` adds, lists and removes, and a second add demotes nobody', async () => {
  const { admin } = await newOrg();
  const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: admin.url, SKILLOG_KEY: admin.key } });
  for (const [place, role] of [
    [[], 'auditor'],
    [['--workspace', 'general'], 'editor'],
  ]) {
    await cli.ok('group', 'add', '/a b', ...place, '--role', role);
    expect(await cli.json('group', 'add', '/a b', ...place)).toMatchObject({ group: '/a b', role });
    expect((await cli.ok('group', 'list', ...place)).stdout).toMatch(new RegExp(`/a b +${role}`));
    await cli.ok('group', 'remove', '/a b', ...place);
    expect(await cli.json('group', 'list', ...place)).toEqual({ items: [] });
  }
  expect(await cli.refusal('group', 'add', 'x', '--role', 'owner')).toContain('goes with --workspace');
});
