import type { SavedSkill } from '#client';
import { argumentsNaming } from '../lookup/find-skill.js';
import { say, warn } from '../terminal/output.js';

export const REVIEW_REQUIRED = 'review_required';

/** Passes on the server's warning that what was saved waits for a review, and says how to ask for one. */
export function warnOfReview(skill: SavedSkill): void {
  const { version, openReview } = skill;
  const warnings = skill.warnings.filter(({ code }) => code === REVIEW_REQUIRED);
  if (warnings.length === 0) return;
  warn(warnings);
  const open = openReview ? `Version ${openReview.version} is in review. To replace that review` : 'To ask for one';
  say(`${open}: skillog review request ${argumentsNaming(skill, true)} ${version}`);
}
