import { useQuery } from '@tanstack/react-query';
import type { Usage } from '#client';
import { useSession } from '../session/session.js';
import { listSome, pluralize, Time } from '../ui/text.js';

export function useUsage(skillId: string) {
  const { api } = useSession();
  return useQuery({ queryKey: ['usage', skillId], queryFn: () => api.skills.usage(skillId), gcTime: 0 });
}

export const mostFirst = (counts: Usage['byWorkspace']) => Object.entries(counts).sort(([, a], [, b]) => b - a);

/** Says who depends on a skill, before a change that would affect them. It names only the reader's workspaces. */
export function UsageSummary({ skillId }: { skillId: string }) {
  const { data, isError } = useUsage(skillId);
  if (data === undefined) return <p>{isError ? 'Its usage could not be read.' : 'Reading its usage…'}</p>;
  if (data.lastCalledAt === null) return <p>No call to it has been counted.</p>;
  const workspaces = mostFirst(data.byWorkspace).map(([id]) => id);
  return (
    <p>
      It was called <strong>{pluralize(data.calls, 'time')}</strong>, last on <Time value={data.lastCalledAt} />.
      {workspaces.length > 0 && ` The workspaces that call it include: ${listSome(workspaces)}.`}
    </p>
  );
}
