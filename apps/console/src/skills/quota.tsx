import { useQuery } from '@tanstack/react-query';
import type { Problem } from '#client';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { ErrorNotice, useWrite } from '../ui/queries.js';
import { pluralize } from '../ui/text.js';
import { UsageSummary } from '../usage/usage-summary.js';

export function QuotaMeter() {
  const { api } = useSession();
  const { data } = useQuery({ queryKey: ['quota'], queryFn: () => api.quota() });
  if (data === undefined) return null;
  const { current, limit, tier } = data;
  return (
    <div className="quota small muted">
      <span>
        {limit === null
          ? `${pluralize(current, 'custom skill')}, no limit`
          : `${current} of ${pluralize(limit, 'custom skill')}`}{' '}
        · {tier}
      </span>
      {limit !== null && (
        <progress
          aria-label="Custom skills used"
          className={current >= limit ? 'full' : ''}
          value={current}
          max={limit}
        />
      )}
    </div>
  );
}

interface QuotaDialogProps {
  problem: Problem;
  onRetry: () => void;
  onClose: () => void;
}

/** Offers to delete a skill when the quota is full, and then calls `onRetry`. */
export function QuotaDialog({ problem, onRetry, onClose }: QuotaDialogProps) {
  const { api, me } = useSession();
  const { tier, limit = 0, current, deletable = [] } = problem;
  const removal = useWrite((id: string) => api.skills.delete(id), onRetry);
  return (
    <Dialog title="No room for another skill" onClose={onClose}>
      <p>
        The <strong>{tier}</strong> tier allows <strong>{pluralize(limit, 'custom skill')}</strong>, and your org has{' '}
        {current}.{' '}
        {deletable.length > 0
          ? 'Delete one of yours to go on. Its history stays, and it can be restored.'
          : 'None of them is yours to delete, so ask an admin to make room.'}
      </p>
      {deletable.length > 0 && (
        <ul className="card rows">
          {deletable.map(({ id, slug }) => (
            <li key={id}>
              <div className="grow">
                <span className="slug">/{slug}</span>
                <div className="small muted">
                  <UsageSummary skillId={id} />
                </div>
              </div>
              <button
                type="button"
                aria-label={`Delete and continue: /${slug}`}
                disabled={removal.isPending}
                onClick={() => removal.mutateOnce(id)}
              >
                Delete and continue
              </button>
            </li>
          ))}
        </ul>
      )}
      <ErrorNotice error={removal.error} />
      <p className="small muted">
        The operator lifts the limit with <code>skillog org set-tier {me.org} enterprise</code>.
      </p>
    </Dialog>
  );
}
