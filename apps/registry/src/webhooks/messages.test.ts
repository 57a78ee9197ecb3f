import { expect, it } from 'vitest';
import { describeEvent, EVENT_TYPES } from '#client';
import { EVENT_SCHEMAS } from '#domain';
import { slackText } from './messages.js';

it('has a sentence for every type of event', () => {
  expect(EVENT_TYPES.toSorted()).toEqual(Object.keys(EVENT_SCHEMAS).sort());
});

const TIDY = { slug: 'tidy', version: 3, ownerId: null, workspaceId: 'ops' };
const GLOBAL = { ...TIDY, workspaceId: null };

it.each([
  ['SkillCreated', GLOBAL, 'created /tidy (global)'],
  ['SkillTombstoned', { ...TIDY, workspaceId: null, ownerId: 'ana' }, 'deleted /tidy'],
  ['SkillPatched', { ...TIDY, changed: ['enabled'], enabled: false }, 'disabled /tidy in ops'],
  ['SkillPatched', { ...TIDY, changed: ['deprecated'], deprecated: 'Use /neat' }, 'deprecated /tidy in ops: Use /neat'],
  ['SkillPatched', { ...TIDY, changed: ['deprecated'], template: 'Hi' }, 'removed the deprecation of /tidy in ops'],
  ['SkillPatched', { ...TIDY, changed: ['deprecated'] }, 'changed the deprecation of /tidy in ops'],
  [
    'SkillPatched',
    { ...TIDY, changed: ['template', 'inputSchema', 'original'] },
    'changed the template and parameters of /tidy in ops',
  ],
  ['SkillPatched', { ...TIDY, changed: ['original'] }, 'changed the SKILL.md of /tidy in ops'],
  ['SkillPatched', { ...GLOBAL, changed: ['source'] }, 'updated /tidy (global)'],
  [
    'SkillPatched',
    { ...TIDY, changed: ['name', 'enabled'], enabled: false },
    'changed the name of /tidy in ops and disabled it',
  ],
  [
    'SkillPatched',
    { ...TIDY, changed: ['tags', 'scope'], from: { ownerId: 'ana', workspaceId: null } },
    'moved /tidy from the personal skills of ana to ops and changed its tags',
  ],
  [
    'SkillPatched',
    { ...TIDY, changed: ['scope', 'maintainer'], from: GLOBAL },
    'moved /tidy from the global skills to ops',
  ],
  [
    'SkillPatched',
    { ...GLOBAL, changed: ['scope', 'maintainer'], from: TIDY, maintainer: 'ops' },
    'moved /tidy from ops to the global skills and handed it to ops',
  ],
  ['SkillPatched', { ...GLOBAL, changed: ['maintainer'], maintainer: 'ops' }, 'handed /tidy (global) to ops'],
  ['SkillPatched', { ...GLOBAL, changed: ['maintainer'] }, 'handed /tidy (global) to the admins'],
  ['LabelSet', { ...TIDY, label: 'live' }, 'pointed live at v3 of /tidy in ops'],
  [
    'ReviewApproved',
    { ...TIDY, approvers: ['a'], approvalsNeeded: 2 },
    'approved v3 of /tidy in ops, as 1 of 2 needed',
  ],
  ['ReviewWithdrawn', TIDY, 'withdrew the review of v3 of /tidy in ops'],
  ['ReviewRuleSet', { workspaceId: null, approvals: 2 }, 'required 2 approvals for global skills'],
  ['ReviewRuleSet', { workspaceId: 'ops', approvals: 0 }, 'lifted the review rule for ops'],
  ['WebhookRemoved', { webhookId: 'w', name: 'Alerts' }, 'deleted the webhook “Alerts”'],
  ['KeyRevoked', { keyId: 'k' }, 'revoked the key k'],
  ['FromTheFuture', {}, 'FromTheFuture'],
])('describes %s', (type, data, sentence) => {
  expect(describeEvent({ type, data })).toBe(sentence);
});

// A caret stands for a zero-width space.
it.each([
  ['ana created /tidy-up in ops: v1.2', 'ana created /tidy-up in ops: v1.2'],
  ['<!channel> &amp;', '&lt;!channel&gt; &amp;amp;'],
  ['<https://a.example|here>', '&lt;https:^//a.^example|here&gt;'],
  ['@here “@channel” #general', '@^here “@^channel” #^general'],
  ['www.a.example ana@a.example', 'www.^a.^example ana@a.^example'],
  ['one\r\ntwo\u2028three\u202efour\ud800', 'one two three four '],
  [`${'x'.repeat(998)}😀 more`, `${'x'.repeat(998)} …`],
])('makes plain text for Slack, case %#', (line, text) => {
  expect(slackText(line).replaceAll('\u200b', '^')).toBe(text);
});
