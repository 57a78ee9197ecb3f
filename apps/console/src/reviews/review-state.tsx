import type { Review, ReviewState } from '#client';
import { pluralize } from '../ui/text.js';

const TONES: Record<ReviewState, string> = {
  open: 'info',
  approved: 'success',
  rejected: 'danger',
  withdrawn: '',
  replaced: '',
};

export function StateBadge({ state }: Pick<Review, 'state'>) {
  return <span className={`badge ${TONES[state]}`}>{state}</span>;
}

export const progressOf = ({ approvals, approvalsNeeded }: Review): string =>
  `${approvals.length} of ${pluralize(approvalsNeeded, 'approval')}`;

/** The server acts as `system` for a change that arrives from a followed registry. */
export const personOf = (userId: string): string => (userId === 'system' ? 'a subscription' : userId);
