import type { Diagnostic } from '#formats';
import { printJson, say } from '../terminal/output.js';
import { describePending, LABELS_HELD, OTHER_REVIEW } from './reviews.js';
import { DRAFT, isOverQuota, type Refused, type Step } from './step.js';

/** The part of a step, or of one skill's export, that is shown to the user. */
export type Result = Refused | (Omit<Refused, 'status' | 'faults'> & { status: Exclude<Step['status'], 'refused'> });

const STATUS_WIDTH = 'unchanged'.length;
const PLANNED = {
  created: 'create',
  updated: 'update',
  adopted: 'adopt',
  deleted: 'delete',
  kept: 'keep',
  refused: 'refuse',
  unchanged: 'unchanged',
};
const SIGNS = { added: '+', changed: '~', removed: '-' };
/** These warnings can be new though the skill has not changed. */
const ALWAYS_SHOWN = [DRAFT, LABELS_HELD, OTHER_REVIEW, 'files_kept', 'draft_left_out'];

/** Whether there is something to say of a step even if it changes nothing. */
export const hasNews = ({ review, warnings }: Step): boolean =>
  review !== undefined || warnings.some(({ code }) => ALWAYS_SHOWN.includes(code));

const atLine = ({ line, message }: Diagnostic) => (line === undefined ? message : `line ${line}: ${message}`);

export function printResults(steps: Result[]): void {
  printJson(
    steps.map((step) => ({
      path: step.path,
      status: step.status,
      slug: step.slug,
      id: step.skill?.id ?? null,
      ...(step.files?.length ? { files: step.files.map(({ path, change }) => ({ path, change })) } : {}),
      ...(step.review && { review: step.review }),
      warnings: step.warnings.map(({ code, message, line = 1 }) => ({ code, message, line })),
      reason:
        step.status === 'refused' ? step.faults.map((fault) => `${atLine(fault)} (${fault.code})`).join('; ') : null,
    })),
  );
}

export function showSteps(steps: Result[], isPlan: boolean): void {
  for (const step of steps) {
    const what = [step.slug === null ? '' : `/${step.slug}`, step.path ?? '(no file)'].filter(Boolean).join('  ');
    say(`${(isPlan ? PLANNED[step.status] : step.status).padEnd(STATUS_WIDTH)}  ${what}`);
    if (step.status === 'refused' && !isOverQuota(step)) say(...step.faults.map((fault) => `  ${atLine(fault)}`));
    if (isPlan) for (const { path, change } of step.files ?? []) say(`  ${SIGNS[change]} ${path}`);
    else if (step.files?.length) say(`  files: ${countByStatus(step.files.map(({ change }) => ({ status: change })))}`);
    if (step.review) say(`  review: ${describePending(step.review, step.skill)}`);
    // The warnings about an unchanged file were shown when its skill was saved.
    const warnings = step.warnings.filter(({ code }) => step.status !== 'unchanged' || ALWAYS_SHOWN.includes(code));
    say(...warnings.map((warning) => `  warning: ${atLine(warning)}`));
  }
}

export function countByStatus(steps: { status: string }[]): string {
  const counts = new Map<string, number>();
  for (const { status } of steps) counts.set(status, (counts.get(status) ?? 0) + 1);
  return [...counts].map(([status, count]) => `${count} ${status}`).join(', ');
}

export function sayQuota(steps: Step[], advice: string | undefined): void {
  const count = steps.filter(isOverQuota).length;
  if (count > 0 && advice) say(`There is no room for ${count} of the skills. ${advice}`);
}
