import { useQuery } from '@tanstack/react-query';
import type { Skill, SkillVersion } from '#client';
import { useSession } from '../session/session.js';
import { hasSameContent, useVersion } from '../skills/drafts.js';

/**
 * Whether the skill's rule lets a label name this version, or undefined until that is known. It is `unsure`
 * for a version before `live` that had no review, which counts as approved only if it was once labelled
 * under the rule. The API does not say whether it was.
 */
export function useApproval(skill: Skill, shown: SkillVersion): 'approved' | 'draft' | 'unsure' | undefined {
  const { api } = useSession();
  const { id, labels, approvalsNeeded = 0 } = skill;
  const isOpenQuestion = approvalsNeeded > 0 && !Object.values(labels).includes(shown.version);
  const live = useVersion(id, labels.live ?? shown.version, isOpenQuestion);
  const reviews = useQuery({
    queryKey: ['reviews of', id],
    queryFn: () => api.reviews.list({ skillId: id }).all(),
    enabled: isOpenQuestion,
  });
  if (!isOpenQuestion) return 'approved';
  if (live.isPending || reviews.isPending) return undefined;
  if (!live.data || !reviews.data) return 'unsure';
  if (labels.live !== undefined && hasSameContent(live.data, shown)) return 'approved';
  const own = reviews.data.filter(({ version }) => version === shown.version);
  const passed = own.filter(({ state }) => state === 'approved');
  if (passed.some((review) => review.approvalsNeeded >= approvalsNeeded)) return 'approved';
  const isOlder = shown.version < (labels.live ?? 0);
  return passed.length > 0 || (isOlder && own.length === 0) ? 'unsure' : 'draft';
}
