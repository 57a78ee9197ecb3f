import { describe, expect, test } from 'vitest';
import { as, CONTENT, expectOutcome, given, skill, TIME } from '../../../../test/support/scenario.js';
import { ReservedSlugs } from '../names.js';
import { createSkill, deleteSkill, patchSkill } from './skills.js';

const RESERVED = new ReservedSlugs(['help'], ['web-search']);
const TEAM = { scope: 'workspace', workspaceId: 'team' } as const;
const GLOBAL = { scope: 'global' } as const;

const personal = skill('s', { ownerId: 'editor' });
const shared = skill('s', { workspaceId: 'team' });
const global = skill('s');
const marketplace = skill('s', { origin: 'marketplace' });
const three = [skill('a'), skill('b'), skill('c')];

describe('createSkill', () => {
  const draft = { slug: 's', description: 'Greets', template: 'Hi' };
  const created = (data = {}) => [{ type: 'SkillCreated', data }];

  test('yields the whole first version, with its text apart', () => {
    const defaults = { name: 's', inputSchema: { type: 'object', properties: {} }, defaultParams: {}, strict: false };
    expect(createSkill(as('viewer', given()), 'id', { ...draft, note: 'Why' }, RESERVED)).toEqual([
      {
        type: 'SkillCreated',
        data: {
          ...{ skillId: 'id', slug: 's', version: 1, origin: 'custom', ownerId: 'viewer', workspaceId: null },
          ...{ enabled: true, createdBy: 'viewer', createdAt: TIME },
        },
        text: { ...defaults, description: 'Greets', template: 'Hi', note: 'Why' },
      },
    ]);
  });

  test.each([
    ['in a workspace', [], 'editor', TEAM, created({ ownerId: null, workspaceId: 'team' })],
    ['in a workspace', [], 'admin', TEAM, created()],
    ['in a workspace', [], 'viewer', TEAM, 'forbidden'],
    ['in a workspace', [], 'outsider', TEAM, 'not_found'],
    ['in no such workspace', [], 'admin', { ...TEAM, workspaceId: 'none' }, 'not_found'],
    ['in an unnamed workspace', [], 'editor', { scope: 'workspace' }, 'invalid_request'],
    ['global and in a workspace', [], 'admin', { ...TEAM, ...GLOBAL }, 'invalid_request'],
    ['global', [], 'admin', GLOBAL, created({ ownerId: null, workspaceId: null })],
    ['global', [], 'owner', GLOBAL, 'forbidden'],
    ["a command's slug", [], 'admin', { slug: 'help' }, 'reserved_slug'],
    ["a builtin's slug", [], 'admin', { slug: 'web-search' }, 'reserved_slug'],
    ['a longer slug', [], 'admin', { slug: 'help-me' }, created()],
    ['bad content', [], 'admin', { template: '{{x}}' }, 'undeclared_placeholder'],
    ['a taken slug', [personal], 'editor', {}, 'slug_taken'],
    ["another owner's slug", [personal], 'owner', {}, created()],
    ["another scope's slug", [global], 'editor', TEAM, created()],
    ['a taken slug out of sight', [shared], 'outsider', TEAM, 'not_found'],
    ['a third skill', three.slice(1), 'editor', {}, created()],
    ['a fourth skill', three, 'editor', { enabled: false }, 'quota_exceeded'],
  ] as const)('%s (%#)', (_, history, who, fields, expected) => {
    expectOutcome(() => createSkill(as(who, given(...history)), 'id', { ...draft, ...fields }, RESERVED), expected);
  });
});

describe('patchSkill', () => {
  const NAME = { name: 'New' };
  const patched = (changed: string[], data = {}) => [{ type: 'SkillPatched', data: { version: 2, changed, ...data } }];

  test('yields the whole next version, and keeps who created it', () => {
    expect(patchSkill(as('editor', given(shared)), { id: 's' }, { ...CONTENT, ...NAME, note: 'Why' })).toEqual([
      {
        type: 'SkillPatched',
        data: { ...shared.data, version: 2, changed: ['name'] },
        text: { ...CONTENT, ...NAME, note: 'Why' },
      },
    ]);
  });

  const properties = { a: {}, who: {} };
  const ordered = skill('s', {}, { inputSchema: { properties } });
  const outlawed = skill('s', {}, { template: '<tool_call>' });

  test.each([
    ['no such skill', [], 'admin', NAME, 'not_found'],
    ['personal', [personal], 'editor', NAME, patched(['name'])],
    ['personal', [personal], 'owner', NAME, 'not_found'],
    ['personal', [personal], 'admin', NAME, 'forbidden'],
    ['shared', [shared], 'viewer', {}, 'forbidden'],
    ['shared, by its creator', [skill('s', { ...shared.data, createdBy: 'viewer' })], 'viewer', NAME, 'forbidden'],
    ['global', [global], 'owner', NAME, 'forbidden'],
    ['nothing new', [global], 'admin', { ...CONTENT, ...GLOBAL, enabled: true, note: 'Why' }, []],
    [
      'properties reordered',
      [ordered],
      'admin',
      { inputSchema: { properties: { who: {}, a: {} } } },
      patched(['inputSchema']),
    ],
    ['an empty text', [global], 'admin', { description: '' }, patched(['description'])],
    ['a schema that lacks a placeholder', [global], 'admin', { inputSchema: {} }, 'undeclared_placeholder'],
    ['disabling refused content', [outlawed], 'admin', { enabled: false }, patched(['enabled'], { enabled: false })],
    ['editing refused content', [outlawed], 'admin', NAME, 'forbidden_marker'],
    ['over the quota', [...three, global], 'admin', NAME, patched(['name'])],
    ['a move in', [personal], 'editor', TEAM, patched(['scope'], { ownerId: null, workspaceId: 'team' })],
    [
      'a move out',
      [shared],
      'owner',
      { scope: 'personal' },
      patched(['scope'], { ownerId: 'owner', workspaceId: null }),
    ],
    ['a move from a forbidden place', [shared], 'viewer', { scope: 'personal' }, 'forbidden'],
    ['a move from a forbidden place', [personal], 'admin', GLOBAL, 'forbidden'],
    ['a move to a forbidden place', [personal], 'editor', GLOBAL, 'forbidden'],
    ['a move onto a slug', [personal, skill('t', { ...shared.data, skillId: 't' })], 'editor', TEAM, 'slug_taken'],
    ['marketplace', [marketplace], 'admin', NAME, 'read_only_skill'],
    ['marketplace', [marketplace], 'admin', TEAM, 'read_only_skill'],
    ['marketplace', [marketplace], 'admin', { enabled: false }, patched(['enabled'], { origin: 'marketplace' })],
    ['marketplace', [marketplace], 'owner', { enabled: false }, 'forbidden'],
  ] as const)('%s (%#)', (_, history, who, patch, expected) => {
    expectOutcome(() => patchSkill(as(who, given(...history)), { id: 's' }, patch), expected);
  });
});

describe('deleteSkill', () => {
  const GONE = [{ type: 'SkillTombstoned', data: { skillId: 's', slug: 's', version: 1 } }];

  test.each([
    ['no such skill', skill('other'), 'admin', 'not_found'],
    ['personal', personal, 'editor', GONE],
    ['personal', personal, 'admin', GONE],
    ['personal', personal, 'owner', 'not_found'],
    ['shared', shared, 'editor', GONE],
    ['shared', shared, 'viewer', 'forbidden'],
    ['shared', shared, 'outsider', 'not_found'],
    ['shared, by its creator', skill('s', { ...shared.data, createdBy: 'outsider' }), 'outsider', GONE],
    ['global', global, 'owner', 'forbidden'],
    ['global, by its creator', skill('s', { createdBy: 'viewer' }), 'viewer', GONE],
    ['marketplace', marketplace, 'admin', GONE],
    [
      "marketplace, by its creator's namesake",
      skill('s', { ...marketplace.data, createdBy: 'owner' }),
      'owner',
      'forbidden',
    ],
  ] as const)('%s (%#)', (_, event, who, expected) => {
    expectOutcome(() => deleteSkill(as(who, given(event)), { id: 's' }), expected);
  });
});

test('a change that names versions is made to those alone, even if it changes nothing', () => {
  const context = as('admin', given(skill('s', { version: 2 })));
  expectOutcome(() => patchSkill(context, { id: 's', ifVersion: [1] }, {}), 'version_conflict');
  expectOutcome(() => deleteSkill(context, { id: 's', ifVersion: [] }), 'version_conflict');
  expectOutcome(() => patchSkill(context, { id: 's', ifVersion: [1, 2] }, { name: 'New' }), [{ data: { version: 3 } }]);
});
