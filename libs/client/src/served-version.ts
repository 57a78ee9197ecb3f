import type { Skill } from '#api';

/** Whether a change to the skill is a draft until a review approves it. */
export const isUnderRule = ({ approvalsNeeded }: Skill): boolean => approvalsNeeded !== undefined;

/** The version that a bare call gets while the skill is enabled. Under a rule there is none until an approval. */
export const servedVersion = (skill: Skill): number | undefined =>
  skill.labels.live ?? (isUnderRule(skill) ? undefined : skill.version);
