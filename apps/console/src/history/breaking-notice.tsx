import { useQuery } from '@tanstack/react-query';
import { useSession } from '../session/session.js';
import { Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { UsageSummary } from '../usage/usage-summary.js';

export function useDiff(skillId: string, from: number | undefined, to: number, enabled = true) {
  const { api } = useSession();
  const queryFn = () => api.versions.diff(skillId, { from, to });
  return useQuery({ queryKey: ['diff', skillId, from, to], queryFn, enabled });
}

interface Props {
  skillId: string;
  /** The version that the callers get now, if they get one. */
  from: number | undefined;
  to: number;
}

/** Warns, with the skill's usage, if callers can break when they get another version. */
export function BreakingNotice({ skillId, from, to }: Props) {
  const { data, error, isLoading } = useDiff(skillId, from, to, from !== undefined && from !== to);
  if (isLoading) return <p className="muted">Checking whether callers can break…</p>;
  if (from === undefined || !data?.breaking) return <ErrorNotice error={error} />;
  return (
    <Notice tone="warning">
      <strong>This change can break callers:</strong> {data.reasons.join('; ')}.
      <UsageSummary skillId={skillId} />
    </Notice>
  );
}
