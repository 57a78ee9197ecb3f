import type { DlpPolicy } from '#api';
import { checkSecrets } from '#call';
import { DEFAULT_POLICY } from '#dlp';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { requireVersionOf } from './command.js';

export const policyOf = (org: OrgState): DlpPolicy => ({ ...DEFAULT_POLICY, ...org.get('dlpPolicy') });

/** The `seq` of the event that set the policy. The default one dates from the org's first event. */
export const policyVersionOf = (org: OrgState): number => org.get('dlpPolicySet')?.seq ?? 1;

export function setPolicy(org: OrgState, policy: DlpPolicy, ifVersion?: readonly number[]): NewEvent[] {
  requireVersionOf('The policy', policyVersionOf(org), ifVersion);
  const data = dataOf(policy);
  return JSON.stringify(data) === JSON.stringify(dataOf(policyOf(org))) ? [] : [{ type: 'DlpPolicySet', data }];
}

/** Records that an admin unmasked the user `sealedFor`'s text. The values are not recorded. */
export function recordUnmasking(sealedFor: string, masks: string[], reason: string): NewEvent[] {
  checkSecrets({ reason });
  return [{ type: 'TextUnmasked', data: { sealedFor, masks, reason } }];
}

/** An org's patterns and terms are the very things that it hides, so they go under `secret`. */
function dataOf({ enabled, types, regions, patterns, terms, restoreInUrls = [] }: DlpPolicy) {
  return { enabled, types, regions, ...(restoreInUrls.length > 0 && { restoreInUrls }), secret: { patterns, terms } };
}
