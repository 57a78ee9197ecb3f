import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { Icon } from '../ui/icon.js';
import { awaitsFirstApproval, useHasDraft } from './drafts.js';

const MAX_SAME_SLUG = 1000;

export function ScopeBadge({
  skill,
}: {
  skill: Pick<Skill, 'scope'> & Partial<Pick<Skill, 'ownerId' | 'workspaceId' | 'maintainer'>>;
}) {
  const { me } = useSession();
  const otherOwner = skill.ownerId === me.userId ? null : skill.ownerId;
  const place = skill.workspaceId ?? (skill.maintainer ? `by ${skill.maintainer}` : otherOwner);
  return (
    <span className={`badge ${skill.scope}`} title={skill.maintainer && `Maintained by ${skill.maintainer}`}>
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

/** What a list says of a skill's draft, review and deprecation. */
export function StatusBadges({ skill }: { skill: Skill }) {
  const { version, openReview, deprecated } = skill;
  const hasDraft = useHasDraft(skill);
  return (
    <>
      {awaitsFirstApproval(skill) ? (
        <span className="badge warning">cannot be called until approved</span>
      ) : (
        hasDraft && <span className="badge">v{version} is a draft</span>
      )}
      {openReview && <span className="badge info">v{openReview.version} in review</span>}
      {deprecated !== undefined && (
        <span className="badge warning" title={deprecated}>
          deprecated
        </span>
      )}
    </>
  );
}

/** Each tag leads to the list of the skills that have it. */
export function TagLinks({ tags }: Pick<Skill, 'tags'>) {
  return tags.map((tag) => (
    <Link key={tag} className="badge tag" to={`/skills?tag=${encodeURIComponent(tag)}`}>
      <span className="clipped">#{tag}</span>
    </Link>
  ));
}

/** Fetches every skill that shares a slug with one of `skills`, whatever the page or filter. */
export function useSameSlugSkills(skills: Skill[]): Skill[] {
  const { api } = useSession();
  const slug = [...new Set(skills.map(({ slug }) => slug))].join(',');
  const queryFn = () => api.skills.list({ slug, pageSize: MAX_SAME_SLUG }).page();
  return useQuery({ queryKey: ['namesakes', slug], queryFn, enabled: slug !== '' }).data?.items ?? [];
}

export function Shadows({ skill, sameSlug }: { skill: Skill; sameSlug: Skill[] }) {
  const { me } = useSession();
  return shadowNotes(skill, sameSlug, me.userId).map((note) => (
    <span key={note} className="shadow-note">
      <Icon name="layers" />
      {note}
    </span>
  ));
}

const SCOPES_BY_PRECEDENCE = ['personal', 'workspace', 'global'];

/** Says which skills of the same slug take precedence over this one, and which it overrides. */
function shadowNotes(skill: Skill, others: Skill[], userId: string): string[] {
  const competes = (it: Skill) =>
    it.slug === skill.slug && it.enabled && !awaitsFirstApproval(it) && (it.ownerId ?? userId) === userId;
  if (!competes(skill)) return [];
  const competitors = others.filter(competes);
  const distance = (other: Skill) =>
    SCOPES_BY_PRECEDENCE.indexOf(other.scope) - SCOPES_BY_PRECEDENCE.indexOf(skill.scope);
  const [nearer, farther] = [
    competitors.filter((it) => distance(it) < 0),
    competitors.filter((it) => distance(it) > 0),
  ];
  return [
    ...(nearer.length > 0 ? [`Shadowed by ${listScopes(nearer)}`] : []),
    ...(farther.length > 0 ? [`Shadows ${listScopes(farther)}`] : []),
  ];
}

function listScopes(skills: Skill[]): string {
  const names = skills.map(({ scope, workspaceId }) => {
    if (workspaceId !== null) return `the one in ${workspaceId}`;
    return scope === 'personal' ? 'your personal one' : 'the global one';
  });
  return new Intl.ListFormat('en').format(names.sort().reverse());
}
