import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { Link } from 'wouter';
import { parseSlash, type Skill } from '#client';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { useCallCheck, whatRunsInstead } from '../skill/call-check.js';
import { useHasDraft } from '../skills/drafts.js';
import { Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { useHeldConversation } from './conversation.js';

/** Puts the command that the address names before the unsent text, in place of any other command. */
export function useCommandFromAddress(): void {
  const { change } = useHeldConversation();
  const query = useQueryParams();
  const [slug, id] = [query('skill'), query('id')];
  useEffect(() => {
    if (slug === '') return;
    change(({ unsent }) => ({
      unsent: `/${slug} ${parseSlash(unsent)?.text ?? unsent}`,
      tried: id === '' ? undefined : { id, slug },
    }));
    // Otherwise Back would write the command again, over the one that the user has typed since.
    setQuery({ skill: '', id: '' });
  }, [slug, id, change]);
}

/** Says so if the command that "Try it" wrote would not run that skill as its page showed it. */
export function TriedSkillNotice({ workspaceId }: { workspaceId: string }) {
  const { api } = useSession();
  const { tried, unsent } = useHeldConversation().conversation;
  const command = parseSlash(unsent);
  const id = tried?.slug === command?.slug && command?.label === undefined ? tried?.id : undefined;
  const { data, error } = useQuery({
    queryKey: ['tried', id],
    queryFn: () => api.skills.get(id ?? ''),
    enabled: id !== undefined,
    gcTime: 0,
  });
  if (error) return <ErrorNotice error={error} />;
  return data && <Difference skill={data} workspaceId={workspaceId} />;
}

function Difference({ skill, workspaceId }: { skill: Skill; workspaceId: string }) {
  const { data: check } = useCallCheck(skill, false, [workspaceId]);
  const hasDraft = useHasDraft(skill);
  const link = (
    <Link className="button" to={`/skills/${skill.id}`}>
      Open the skill
    </Link>
  );
  if (check?.obstacle) {
    return (
      <Notice tone="warning" action={link}>
        {check.obstacle}, so this command runs {whatRunsInstead(check)}.
      </Notice>
    );
  }
  if (!check?.called || !hasDraft) return null;
  return (
    <Notice tone="info" action={link}>
      This runs version {check.called.version}, which is live. Version {skill.version} is a draft: try it in the skill’s
      preview.
    </Notice>
  );
}
