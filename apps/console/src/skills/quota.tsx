import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Problem, Skill } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { Notice } from '../ui/layout.js';
import { ErrorNotice, isRefusal, Paged, QueryResult, useWrite } from '../ui/queries.js';
import { pluralize } from '../ui/text.js';
import { UsageSummary } from '../usage/usage-summary.js';
import { ScopeBadge } from './badges.js';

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

/** A skill that could make room. Its creator may delete it even from a workspace that they no longer see. */
type Candidate = Pick<Skill, 'id' | 'slug'> & { skill: Skill | undefined };

/** Offers to delete skills when the quota is full, and calls `onRetry` once there is room. */
export function QuotaDialog({ problem, onRetry, onClose }: QuotaDialogProps) {
  const { api, me } = useSession();
  const { tier, limit = 0, deletable = [] } = problem;
  const [current, setCurrent] = useState(problem.current ?? 0);
  const [deleted, setDeleted] = useState<string[]>([]);
  const removal = useWrite(async (id: string) => {
    // A skill that someone else has deleted meanwhile makes room too.
    await api.skills.delete(id).catch((error: unknown) => {
      if (!isRefusal(error, 'not_found')) throw error;
    });
    setDeleted((before) => [...before, id]);
    const quota = await api.quota();
    setCurrent(quota.current);
    if (quota.limit === null || quota.current < quota.limit) onRetry();
  });
  const excess = Math.max(1, current - limit + 1);
  const own = deletable.filter(({ id }) => !deleted.includes(id));
  const picksAny = canAdminister(me);
  const rowsOf = (candidates: Candidate[]) => (
    <ul className="rows">
      {candidates.map((candidate) => (
        <CandidateRow
          key={candidate.id}
          {...candidate}
          action={excess > 1 ? 'Delete' : 'Delete and continue'}
          isBusy={removal.isPending}
          onDelete={() => removal.mutate(candidate.id)}
        />
      ))}
    </ul>
  );
  return (
    <Dialog title="No room for another skill" onClose={onClose}>
      <p role="status">
        The <strong>{tier}</strong> tier allows <strong>{pluralize(limit, 'custom skill')}</strong>, and your org has{' '}
        {current}, so <strong>{pluralize(excess, 'skill')} must go</strong> to make room.{' '}
        {picksAny || own.length >= excess
          ? 'A deleted skill keeps its history, and can be restored.'
          : `You can delete ${own.length || 'none'} of them, so ask an admin to make room.`}
      </p>
      {picksAny ? (
        <div className="card">
          <Paged name={['room']} list={(options) => api.skills.list({ ...options, origin: 'custom' })}>
            {(skills) => rowsOf(skills.map((skill) => ({ id: skill.id, slug: skill.slug, skill })))}
          </Paged>
        </div>
      ) : (
        own.length > 0 && <OwnSkills own={own}>{rowsOf}</OwnSkills>
      )}
      <ErrorNotice error={removal.error} />
      <p className="small muted">The server’s operator can lift the limit, by giving your org the enterprise tier.</p>
    </Dialog>
  );
}

/** Finds the scope of each skill that a refusal lists by its slug alone. */
function OwnSkills({ own, children }: { own: Omit<Candidate, 'skill'>[]; children: (all: Candidate[]) => ReactNode }) {
  const { api } = useSession();
  const slug = own.map(({ slug }) => slug).join(',');
  const query = useQuery({ queryKey: ['own-skills', slug], queryFn: () => api.skills.list({ slug }).all(), gcTime: 0 });
  return (
    <div className="card">
      <QueryResult query={query}>
        {(skills) => children(own.map((it) => ({ ...it, skill: skills.find(({ id }) => id === it.id) })))}
      </QueryResult>
    </div>
  );
}

/** Says who else would lose a skill. It is undefined for the user's own personal one. */
function othersWhoUse(skill: Skill | undefined, userId: string): string | undefined {
  if (skill === undefined) return 'a workspace that you are not in';
  if (skill.ownerId !== null) return skill.ownerId === userId ? undefined : skill.ownerId;
  return skill.workspaceId === null ? 'the whole org' : `everyone in ${skill.workspaceId}`;
}

function CandidateRow(props: Candidate & { action: string; isBusy: boolean; onDelete: () => void }) {
  const { id, slug, skill, action, isBusy, onDelete } = props;
  const others = othersWhoUse(skill, useSession().me.userId);
  const [isAsking, setAsking] = useState(false);
  return (
    <li>
      <div className="grow">
        <div className="row">
          <span className="slug">/{slug}</span>
          {skill ? <ScopeBadge skill={skill} /> : <span className="badge">in another workspace</span>}
        </div>
        <div className="small muted">{skill && <UsageSummary skillId={id} />}</div>
      </div>
      {isAsking ? (
        <Notice
          tone="warning"
          action={
            <span className="row">
              <button type="button" autoFocus onClick={() => setAsking(false)}>
                Cancel
              </button>
              <button type="button" className="destructive" disabled={isBusy} onClick={onDelete}>
                {action}
              </button>
            </span>
          }
        >
          Delete /{slug} for {others}? Calls to it stop at once.
        </Notice>
      ) : (
        <button
          type="button"
          aria-label={`${action}: /${slug}${others === undefined ? '' : `, for ${others}`}`}
          disabled={isBusy}
          onClick={others === undefined ? onDelete : () => setAsking(true)}
        >
          {action}
          {others !== undefined && '…'}
        </button>
      )}
    </li>
  );
}
