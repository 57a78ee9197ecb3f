import { expect } from 'vitest';
import { Refusal } from '#api';
import {
  authorize,
  createOrg,
  evolve,
  keyIssued,
  type NewEvent,
  ONLY,
  OrgState,
  row,
  type CommandContext,
} from '#domain';

export const TIME = '2030-01-02T03:04:05.000Z';

export const member = (userId: string, role = 'member') => ({ type: 'MemberSet', data: { userId, role } }) as NewEvent;

export const seat = (workspaceId: string, userId: string, role: string) =>
  ({ type: 'WorkspaceMemberSet', data: { workspaceId, userId, role } }) as NewEvent;

export const workspace = (workspaceId: string, name = workspaceId): NewEvent => ({
  type: 'WorkspaceSet',
  data: { workspaceId, name },
});

/** Its id is its hash too. */
export const key = (id: string, grant: object = {}) =>
  keyIssued({ id, hash: id }, { name: '', userId: id, readOnly: false, guests: [], ...grant });

export const CONTENT = {
  name: 'Hi',
  description: 'Greets',
  template: 'Hi {{who}}',
  inputSchema: { type: 'object', properties: { who: { type: 'string' } } },
  defaultParams: {},
  strict: false,
};

/** Its id is its slug too. Unless `data` says otherwise, it is global and custom, and nobody here created it. */
export const skill = (id: string, data: object = {}, text: object = {}): NewEvent => ({
  type: 'SkillCreated',
  data: {
    ...{ skillId: id, slug: id, version: 1, origin: 'custom', ownerId: null, workspaceId: null, enabled: true },
    ...{ createdBy: 'founder', createdAt: TIME, ...data },
  },
  text: { ...CONTENT, ...text },
});

export function happen(org: OrgState, events: NewEvent[]) {
  for (const event of events) {
    const seq = org.seq + 1;
    org.apply([...evolve(org, { ...event, seq, time: TIME, actor: 'someone' }), row('position', ONLY, { seq })]);
  }
  return org;
}

/**
 * A community org after these events. It starts with the users `admin` and `outsider`, and `owner`, `editor` and
 * `viewer` of the workspace `team`. Each has a key of the same name.
 */
export function given(...events: NewEvent[]) {
  const org = new OrgState('acme');
  return happen(org, [
    ...createOrg(org, 'community', 'admin', { id: 'admin', hash: 'admin' }),
    workspace('team'),
    ...['owner', 'editor', 'viewer', 'outsider'].flatMap((userId) => [member(userId), key(userId)]),
    ...['owner', 'editor', 'viewer'].map((role) => seat('team', role, role)),
    ...events,
  ]);
}

export function as(keyHash: string, org: OrgState, onBehalfOf?: string): CommandContext {
  const caller = authorize(org, { org: org.id, keyHash, onBehalfOf }, { audience: 'caller', writes: false });
  return { org, caller, time: TIME };
}

/** What a decision yields, or the code of its refusal. */
export function outcome<T>(decide: () => T) {
  try {
    return decide();
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
}

/** Checks a decision against a refusal's code, or against parts of each of its events. */
export function expectOutcome(decide: () => NewEvent[], expected: string | readonly object[]) {
  expect({ outcome: outcome(decide) }).toMatchObject({ outcome: expected });
}
