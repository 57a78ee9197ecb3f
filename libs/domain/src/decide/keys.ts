import { type NewKey, Refusal } from '#api';
import type { CommandContext } from './command.js';
import { type Caller, requireWorkspace } from '../access.js';
import type { NewEvent } from '../events.js';
import type { KeyRow } from '../rows.js';
import { requireMember } from './members.js';

/** A new key as the journal knows it. The key itself goes to the caller and nowhere else. */
export interface KeyDigest {
  id: string;
  hash: string;
}

export const canManageKey = (caller: Caller, { userId }: Pick<KeyRow, 'userId'>): boolean =>
  caller.role === 'admin' || userId === caller.userId;

export function issueKey({ org, caller }: CommandContext, digest: KeyDigest, asked: NewKey): NewEvent[] {
  const userId = asked.service ? null : (asked.userId ?? caller.userId);
  if (!canManageKey(caller, { userId })) {
    throw new Refusal('forbidden', 'Only an org admin can make a service key, or a key for another user.');
  }
  if (userId !== null) requireMember(org, userId);
  const guests = asked.service ? [...new Set(asked.guests)] : [];
  for (const workspaceId of guests) requireWorkspace(org, caller, workspaceId);
  return [keyIssued(digest, { name: asked.name ?? '', userId, readOnly: asked.readOnly ?? false, guests })];
}

export function revokeKey({ org, caller }: CommandContext, keyId: string): NewEvent[] {
  const key = org.get('keys', keyId);
  if (key === undefined || !canManageKey(caller, key)) {
    throw new Refusal('not_found', 'There is no such key, or it is not yours. See yours: skillog key list');
  }
  return [{ type: 'KeyRevoked', data: { keyId } }];
}

export function keyIssued(
  { id, hash }: KeyDigest,
  grant: Pick<KeyRow, 'name' | 'userId' | 'readOnly' | 'guests'>,
): NewEvent {
  return { type: 'KeyIssued', data: { keyId: id, ...grant, secret: { hash } } };
}
