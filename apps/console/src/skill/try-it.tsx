import { Link } from 'wouter';
import type { Skill } from '#client';
import { Icon } from '../ui/icon.js';
import { useCallCheck, useWorkspacesFor, whatRunsInstead } from './call-check.js';

const WHY_NOT_ID = 'why-not-try';

/** Opens the playground in a workspace where the slug calls this skill. It is disabled if there is none. */
export function TryIt({ skill }: { skill: Skill }) {
  const workspaces = useWorkspacesFor(skill);
  const { data: check, isPending } = useCallCheck(skill, false, workspaces);
  const face = (
    <>
      <Icon name="play" />
      Try it
    </>
  );
  if (isPending || check?.obstacle) {
    return (
      <button disabled aria-describedby={check && WHY_NOT_ID}>
        {face}
      </button>
    );
  }
  // The playground checks the skill again, so the link is safe even if the check here has failed.
  const workspace = check?.workspaceId ?? workspaces[0] ?? '';
  const query = new URLSearchParams({ skill: skill.slug, id: skill.id, workspace });
  return (
    <Link className="button" to={`/playground?${query.toString()}`}>
      {face}
    </Link>
  );
}

export function WhyNotTry({ skill }: { skill: Skill }) {
  const { data: check } = useCallCheck(skill, false, useWorkspacesFor(skill));
  if (!check?.obstacle) return null;
  return (
    <p id={WHY_NOT_ID} className="small">
      {check.obstacle}, so you cannot try it{check.called && `: a call runs ${whatRunsInstead(check)}`}.
    </p>
  );
}
