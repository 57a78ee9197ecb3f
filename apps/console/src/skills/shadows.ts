import type { Skill } from '#client';

const NEAREST_FIRST = ['personal', 'workspace', 'global'];

/** How a skill stands to the others of its slug, for this user's own calls. */
export function shadowNotes(skill: Skill, others: Skill[], userId: string): string[] {
  const competes = ({ slug, enabled, ownerId }: Skill) =>
    slug === skill.slug && enabled && (ownerId ?? userId) === userId;
  if (!competes(skill)) return [];
  const rivals = others.filter(competes);
  const distance = (other: Skill) => NEAREST_FIRST.indexOf(other.scope) - NEAREST_FIRST.indexOf(skill.scope);
  const [nearer, farther] = [rivals.filter((it) => distance(it) < 0), rivals.filter((it) => distance(it) > 0)];
  return [
    ...(nearer.length > 0 ? [`Shadowed by ${named(nearer)}`] : []),
    ...(farther.length > 0 ? [`Shadows ${named(farther)}`] : []),
  ];
}

function named(skills: Skill[]): string {
  const names = skills.map(({ scope, workspaceId }) => {
    if (workspaceId !== null) return `the one in ${workspaceId}`;
    return scope === 'personal' ? 'your personal one' : 'the global one';
  });
  return new Intl.ListFormat('en').format(names.sort().reverse());
}
