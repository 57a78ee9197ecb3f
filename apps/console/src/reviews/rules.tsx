import { useQuery } from '@tanstack/react-query';
import type { ReviewRule, Skill } from '#client';
import type { Placement } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { pluralize } from '../ui/text.js';
import { UsageSummary } from '../usage/usage-summary.js';

export function useRules() {
  const { api } = useSession();
  return useQuery({ queryKey: ['rules'], queryFn: () => api.reviewRules.list().all() });
}

/** How many approvals a change needs at a placement. A maintained skill is under the stricter of two rules. */
export function approvalsAt(rules: ReviewRule[], { scope, workspaceId, maintainer }: Placement): number {
  if (scope === 'personal') return 0;
  const applying = rules.filter((rule) => rule.workspaceId === workspaceId || rule.workspaceId === maintainer);
  return Math.max(0, ...applying.map(({ approvals }) => approvals));
}

export const isStricter = (rules: ReviewRule[], skill: Skill, to: Placement): boolean =>
  approvalsAt(rules, to) > approvalsAt(rules, skill);

/** Says what a move does to the skill's callers and to its open review, if it does anything. */
export function MoveEffect({ skill, to }: { skill: Skill; to: Placement }) {
  const { data: rules = [], error } = useRules();
  return (
    <>
      <ErrorNotice error={error} />
      {isStricter(rules, skill, to) && (
        <Notice tone="warning">
          There it needs {pluralize(approvalsAt(rules, to), 'approval')}. Unless its content has had that many before, /
          {skill.slug} loses its labels and <strong>cannot be called until it is approved</strong>.
          <UsageSummary skillId={skill.id} />
        </Notice>
      )}
      {skill.openReview && <p>Its open review is withdrawn.</p>}
    </>
  );
}
