import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { Icon } from '../ui/icon.js';
import { shadowNotes } from './shadows.js';

const MAX_NAMESAKES = 1000;

export function ScopeBadge({ skill }: { skill: Pick<Skill, 'scope'> & Partial<Skill> }) {
  const { me } = useSession();
  const otherOwner = skill.ownerId === me.userId ? null : skill.ownerId;
  const place = skill.workspaceId ?? otherOwner;
  return (
    <span className={`badge ${skill.scope}`}>
      <Icon name={skill.scope} />
      <span className="clipped">{place ? `${skill.scope} · ${place}` : skill.scope}</span>
    </span>
  );
}

export function LabelBadges({ labels }: Pick<Skill, 'labels'>) {
  return Object.keys(labels).map((label) => (
    <span key={label} className={label === 'live' ? 'badge success' : 'badge'}>
      @{label}
    </span>
  ));
}

/** Every skill that shares a slug with one of these, whichever page or filter it would be on. */
export function useNamesakes(skills: Skill[]): Skill[] {
  const { api } = useSession();
  const slug = [...new Set(skills.map(({ slug }) => slug))].join(',');
  const queryFn = () => api.skills.list({ slug, pageSize: MAX_NAMESAKES }).page();
  return useQuery({ queryKey: ['namesakes', slug], queryFn, enabled: slug !== '' }).data?.items ?? [];
}

export function Shadows({ skill, namesakes }: { skill: Skill; namesakes: Skill[] }) {
  const { me } = useSession();
  return shadowNotes(skill, namesakes, me.userId).map((note) => (
    <span key={note} className="shadow-note">
      <Icon name="layers" />
      {note}
    </span>
  ));
}
