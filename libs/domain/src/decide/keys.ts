import { invalidRequest, type NewKey, Refusal } from '#api';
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

const LOGIN_KEY_DAYS = 90;
const DAY_MS = 86_400_000;

/**
 * The latest expiry of a key that the caller makes for themselves, or undefined if it can last for ever. Without this
 * limit, a key that is about to expire, or a login that the provider is about to end, could be traded for a lasting key.
 */
export function maxKeyExpiry({ key }: Caller, time: string): string | undefined {
  return key.login ? new Date(Date.parse(time) + LOGIN_KEY_DAYS * DAY_MS).toISOString() : key.expiresAt;
}

export function issueKey(context: CommandContext, digest: KeyDigest, asked: NewKey): NewEvent[] {
  const { org, caller } = context;
  const userId = asked.service ? null : (asked.userId ?? caller.userId);
  if (!canManageKey(caller, { userId })) {
    throw new Refusal('forbidden', 'Only an org admin can make a service key, or a key for another user.');
  }
  if (userId === caller.userId && !org.get('members', userId)) {
    throw new Refusal(
      'not_found',
      'You are not a member, and only members have keys. An admin can add you: skillog member add USER',
    );
  }
  if (userId !== null) requireMember(org, userId);
  const guests = asked.service ? [...new Set(asked.guests)] : [];
  for (const workspaceId of guests) requireWorkspace(org, caller, workspaceId);
  const issued = keyIssued(digest, { name: asked.name ?? '', userId, readOnly: asked.readOnly ?? false, guests });
  const expiresAt = expiryFor(context, userId, asked.expiresAt);
  return expiresAt === undefined ? [issued] : [issued, { type: 'KeyExpirySet', data: { keyId: digest.id, expiresAt } }];
}

function expiryFor(
  { caller, time }: CommandContext,
  userId: string | null,
  asked: string | undefined,
): string | undefined {
  const latest = userId === caller.userId ? maxKeyExpiry(caller, time) : undefined;
  if (asked === undefined) return latest;
  const expiry = Date.parse(asked);
  if (expiry <= Date.parse(time)) throw invalidRequest('expiresAt', 'must be in the future');
  if (latest !== undefined && expiry > Date.parse(latest)) {
    const reason = caller.key.login
      ? `a login's key lasts at most ${LOGIN_KEY_DAYS} days`
      : 'your own key expires then';
    throw invalidRequest('expiresAt', `must be no later than ${latest}, because ${reason}`);
  }
  return new Date(expiry).toISOString();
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
