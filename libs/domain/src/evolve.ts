import { contentOf } from './content.js';
import type { DomainEvent, IgnoredEvent } from './events.js';
import { erasedPartRows, listedFileRows, storedPartRows } from './evolve-files.js';
import { approvalRows, reviewRows } from './evolve-reviews.js';
import { tombstoneRows, versionRows } from './evolve-skill.js';
import { OPERATOR, SYSTEM } from './names.js';
import type { OrgState } from './org-state.js';
import { labelKey, ONLY, type Row, row, type WebhookRow, workspaceGroupKey, workspaceMemberKey } from './rows.js';
import { keyIdOf, lastRemovalOf } from './users.js';

/**
 * The rows that an event changes. An accepted event is a fact, so no rule is checked here. `offset`
 * is that of the event's record in the journal. Only a state that files are read through needs it.
 */
export function evolve(org: OrgState, event: DomainEvent | IgnoredEvent, offset = 0): Row[] {
  switch (event.type) {
    case 'OrgCreated':
    case 'TierChanged': {
      const createdAt = org.get('org')?.createdAt ?? event.time;
      return [row('org', ONLY, { id: org.id, tier: event.data.tier, createdAt })];
    }
    case 'MemberSet':
    case 'AuditorSet': {
      const { userId } = event.data;
      const role = event.type === 'AuditorSet' ? 'auditor' : event.data.role;
      const removal = lastRemovalOf(org, userId);
      return [row('members', userId, { userId, role }), ...(removal ? [row('removals', userId, removal)] : [])];
    }
    case 'MemberRemoved': {
      const { data, time, seq } = event;
      return [row('members', data.userId, null), row('removals', data.userId, { time, seq })];
    }
    case 'WorkspaceSet': {
      const { workspaceId: id, name } = event.data;
      return [row('workspaces', id, { ...org.get('workspaces', id), id, name })];
    }
    case 'WorkspacePublishingSet': {
      const { workspaceId: id, publishes } = event.data;
      return [row('workspaces', id, { id, name: id, ...org.get('workspaces', id), publishes })];
    }
    case 'WorkspaceMemberSet': {
      const { workspaceId, userId, role } = event.data;
      return [row('workspaceMembers', workspaceMemberKey(workspaceId, userId), { workspaceId, userId, role })];
    }
    case 'WorkspaceMemberRemoved':
      return [row('workspaceMembers', workspaceMemberKey(event.data.workspaceId, event.data.userId), null)];
    case 'GroupSet': {
      const { group, role } = event.data;
      return [row('groups', group, { group, role })];
    }
    case 'GroupRemoved':
      return [row('groups', event.data.group, null)];
    case 'WorkspaceGroupSet': {
      const { workspaceId, group, role } = event.data;
      return [row('workspaceGroups', workspaceGroupKey(workspaceId, group), { workspaceId, group, role })];
    }
    case 'WorkspaceGroupRemoved':
      return [row('workspaceGroups', workspaceGroupKey(event.data.workspaceId, event.data.group), null)];
    case 'KeyIssued':
      return issuedKeyRows(org, event);
    case 'KeyExpirySet': {
      const { keyId, expiresAt } = event.data;
      const key = org.get('keys', keyId);
      return key ? [row('keys', keyId, { ...key, expiresAt })] : [];
    }
    case 'KeyRevoked':
      return [row('keys', event.data.keyId, null)];
    case 'DlpPolicySet': {
      const { enabled, types, regions, restoreInUrls, secret } = event.data;
      const policy = { enabled, types, regions, patterns: secret.patterns, terms: secret.terms };
      return [
        row('dlpPolicy', ONLY, { ...policy, ...(restoreInUrls && { restoreInUrls }) }),
        row('dlpPolicySet', ONLY, { seq: event.seq }),
      ];
    }
    case 'SubscriptionSet': {
      const { subscriptionId: id, url, org: publisher, slugs, secret } = event.data;
      const createdAt = org.get('subscriptions', id)?.createdAt ?? event.time;
      return [row('subscriptions', id, { id, url, org: publisher, slugs, sealedKey: secret.sealedKey, createdAt })];
    }
    case 'SubscriptionRemoved':
      return [row('subscriptions', event.data.subscriptionId, null)];
    case 'CatalogCreated':
      return [row('catalogs', event.data.catalogId, catalogOf(event))];
    case 'CatalogRemoved':
      return [row('catalogs', event.data.catalogId, null)];
    case 'WebhookCreated':
      return [row('webhooks', event.data.webhookId, webhookOf(event))];
    case 'WebhookRemoved':
      return [row('webhooks', event.data.webhookId, null)];
    case 'FilePartStored':
      return storedPartRows(event, offset);
    case 'SkillCreated':
    case 'SkillPatched':
    case 'SkillRestored':
      return [...versionRows(org, event), ...listedFileRows(org, event.text), ...approvalRows(org, event)];
    case 'SkillTombstoned':
      return [...tombstoneRows(org, event), ...approvalRows(org, event)];
    case 'LabelSet': {
      const { skillId, label, version, origin } = event.data;
      const labelled = { skillId, label, version, content: contentOf(event.text) };
      const value = origin === 'custom' ? labelled : { ...labelled, followed: true as const };
      return [row('labels', labelKey(skillId, label), value), ...approvalRows(org, event)];
    }
    case 'LabelRemoved':
      return [row('labels', labelKey(event.data.skillId, event.data.label), null), ...approvalRows(org, event)];
    case 'ReviewRuleSet': {
      const { workspaceId, approvals } = event.data;
      const rule = row('reviewRules', workspaceId ?? ONLY, approvals > 0 ? { approvals } : null);
      return [rule, row('reviewRuleSet', ONLY, { seq: event.seq })];
    }
    case 'ReviewRequested':
    case 'ReviewApproved':
    case 'ReviewRejected':
    case 'ReviewWithdrawn':
      return reviewRows(org, event);
    // No skill's row changes, because a version that is current or labelled cannot be erased.
    case 'SkillErased':
    case 'UploadsDropped':
      return erasedPartRows(org, event.data.erases);
    case 'TextUnmasked':
    case 'Ignored':
      return [];
  }
}

function issuedKeyRows(org: OrgState, event: DomainEvent<'KeyIssued'>): Row[] {
  const { actor, via, data } = event;
  const inherited = org.get('keys', keyIdOf(event))?.issuers ?? [];
  const issuers = via === OPERATOR || via === SYSTEM ? [] : [...new Set([actor, ...inherited])];
  const key = row('keys', data.keyId, { ...keyOf(event), issuers });
  return data.userId === null ? [key, row('serviceKeyIssuers', data.keyId, { userId: actor })] : [key];
}

export function keyOf({ data, actor, time }: DomainEvent<'KeyIssued'>) {
  const { keyId, secret, name, userId, readOnly, guests } = data;
  return { id: keyId, hash: secret.hash, name, userId, readOnly, guests, createdBy: actor, createdAt: time };
}

export function catalogOf({ data, actor, time }: DomainEvent<'CatalogCreated'>) {
  const { catalogId, workspaceId, name, secret } = data;
  return { id: catalogId, workspaceId, name, hash: secret.hash, createdBy: actor, createdAt: time };
}

export function webhookOf({ data, actor, time, seq }: DomainEvent<'WebhookCreated'>): WebhookRow {
  const { webhookId, name, types, format, secret } = data;
  const { sealedUrl, sealedSecret } = secret;
  return { id: webhookId, name, types, format, sealedUrl, sealedSecret, createdBy: actor, createdAt: time, seq };
}
