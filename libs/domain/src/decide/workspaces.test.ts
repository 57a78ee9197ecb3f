import { test } from 'vitest';
import { as, expectOutcome, given, seat, workspace } from '../../../../test/support/scenario.js';
import { removeWorkspaceMember, setWorkspace, setWorkspaceMember } from './workspaces.js';

test.each([
  ['hr', undefined, [workspace('hr', 'hr')]],
  ['legal', 'Law', [workspace('legal', 'Law')]],
  ['legal', 'Legal', []],
  ['legal', undefined, []],
])('setWorkspace: %s named %s', (id, name, expected) => {
  expectOutcome(() => setWorkspace(given(workspace('legal', 'Legal')), id, name), expected);
});

test.each([
  ['owner', 'team', 'outsider', [seat('team', 'outsider', 'editor')]],
  ['admin', 'team', 'owner', [seat('team', 'owner', 'editor')]],
  ['owner', 'team', 'editor', []],
  ['owner', 'team', 'stranger', 'not_found'],
  ['editor', 'team', 'editor', 'forbidden'],
  ['outsider', 'team', 'outsider', 'not_found'],
  ['admin', 'none', 'editor', 'not_found'],
])('setWorkspaceMember: %s, in %s, makes %s an editor', (who, ws, userId, expected) => {
  expectOutcome(() => setWorkspaceMember(as(who, given()), ws, userId, 'editor'), expected);
});

test.each([
  ['owner', 'viewer', [{ type: 'WorkspaceMemberRemoved', data: { workspaceId: 'team', userId: 'viewer' } }]],
  ['admin', 'owner', [{ type: 'WorkspaceMemberRemoved' }]],
  ['owner', 'outsider', 'not_found'],
  ['editor', 'viewer', 'forbidden'],
  ['outsider', 'viewer', 'not_found'],
])('removeWorkspaceMember: %s takes %s out', (who, userId, expected) => {
  expectOutcome(() => removeWorkspaceMember(as(who, given()), 'team', userId), expected);
});
