import type { DlpPolicy } from '#api';
import { checkSecrets } from '#call';
import { DEFAULT_POLICY } from '#dlp';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';

export const policyOf = (org: OrgState): DlpPolicy => org.get('dlpPolicy') ?? DEFAULT_POLICY;

export function setPolicy(org: OrgState, policy: DlpPolicy): NewEvent[] {
  const data = dataOf(policy);
  return JSON.stringify(data) === JSON.stringify(dataOf(policyOf(org))) ? [] : [{ type: 'DlpPolicySet', data }];
}

/** `sealedFor` is the user whose values were shown, and `masks` says which. The values are never recorded. */
export function recordUnmasking(sealedFor: string, masks: string[], reason: string): NewEvent[] {
  checkSecrets({ reason });
  return [{ type: 'TextUnmasked', data: { sealedFor, masks, reason } }];
}

/** An org's patterns and terms are what it wants hidden, so they are not published. */
function dataOf({ enabled, types, regions, patterns, terms }: DlpPolicy) {
  return { enabled, types, regions, secret: { patterns, terms } };
}
