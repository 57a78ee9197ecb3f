import { useQuery } from '@tanstack/react-query';
import { useSession } from '../session/session.js';
import { Notice } from '../ui/layout.js';
import { Time } from '../ui/text.js';

/** Says who deleted a skill, and when. Only admins and auditors can read that, or open such a skill. */
export function DeletedNotice({ skillId }: { skillId: string }) {
  const { api } = useSession();
  const queryFn = () => api.events.list({ skillId, type: 'SkillTombstoned', order: 'desc', pageSize: 1 }).page();
  const event = useQuery({ queryKey: ['tombstone', skillId], queryFn, gcTime: 0 }).data?.items[0];
  if (event === undefined) return null;
  return (
    <Notice tone="warning">
      Deleted by <strong>{event.actor}</strong> on <Time value={event.time} />.
    </Notice>
  );
}
