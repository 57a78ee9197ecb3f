import type { SkillContent } from '#api';
import type { DomainEvent, Stamp, VersionText, WholeSkill } from './events.js';
import type { OrgState } from './org-state.js';
import { placementOf } from './placement.js';
import { ONLY, type Row, row, type SkillRow, workspaceMemberKey } from './rows.js';

/** The rows that an event changes. It judges nothing: an accepted event is a fact, whatever today's rules say. */
export function evolve(org: OrgState, event: DomainEvent): Row[] {
  switch (event.type) {
    case 'OrgCreated':
    case 'TierChanged': {
      const createdAt = org.get('org')?.createdAt ?? event.time;
      return [row('org', ONLY, { id: org.id, tier: event.data.tier, createdAt })];
    }
    case 'MemberSet': {
      const { userId, role } = event.data;
      return [row('members', userId, { userId, role })];
    }
    case 'MemberRemoved':
      return [row('members', event.data.userId, null)];
    case 'WorkspaceSet': {
      const { workspaceId: id, name } = event.data;
      return [row('workspaces', id, { id, name })];
    }
    case 'WorkspaceMemberSet': {
      const { workspaceId, userId, role } = event.data;
      return [row('workspaceMembers', workspaceMemberKey(workspaceId, userId), { workspaceId, userId, role })];
    }
    case 'WorkspaceMemberRemoved':
      return [row('workspaceMembers', workspaceMemberKey(event.data.workspaceId, event.data.userId), null)];
    case 'KeyIssued':
      return [row('keys', event.data.keyId, keyOf(event))];
    case 'KeyRevoked':
      return [row('keys', event.data.keyId, null)];
    case 'DlpPolicySet': {
      const { enabled, types, regions, secret } = event.data;
      return [row('dlpPolicy', ONLY, { enabled, types, regions, patterns: secret.patterns, terms: secret.terms })];
    }
    case 'TextUnmasked':
      return [];
    case 'SkillCreated':
    case 'SkillPatched':
      return setSkill(org, event.data.skillId, skillOf(event));
    case 'SkillTombstoned':
      return setSkill(org, event.data.skillId, null);
  }
}

export function keyOf({ data, actor, time }: DomainEvent<'KeyIssued'>) {
  const { keyId, secret, name, userId, readOnly, guests } = data;
  return { id: keyId, hash: secret.hash, name, userId, readOnly, guests, createdBy: actor, createdAt: time };
}

export function skillOf({ data, text, actor, time }: Stamp & { data: WholeSkill; text: VersionText }): SkillRow {
  const { skillId, slug, version, origin, enabled, createdBy, createdAt } = data;
  return {
    id: skillId,
    slug,
    version,
    origin,
    enabled,
    content: contentOf(text),
    createdBy,
    createdAt,
    updatedBy: actor,
    updatedAt: time,
    ...placementOf(data),
  };
}

function contentOf({ name, description, template, inputSchema, defaultParams, strict }: VersionText): SkillContent {
  return { name, description, template, inputSchema, defaultParams, strict };
}

function setSkill(org: OrgState, id: string, skill: SkillRow | null): Row[] {
  const growth = Number(skill?.origin === 'custom') - Number(org.get('skills', id)?.origin === 'custom');
  const rows: Row[] = [row('skills', id, skill)];
  if (growth !== 0) rows.push(row('quota', ONLY, { current: (org.get('quota')?.current ?? 0) + growth }));
  return rows;
}
