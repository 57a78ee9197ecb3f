import { duplicateFault } from '#formats';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { dryRunApplier, ServerApplier } from './applier.js';
import { type LoadedSkill, requireSkills } from './load.js';
import type { ImportOptions } from './options.js';
import { Planner } from './planner.js';
import { countByStatus, printResults, sayQuota, showSteps } from './results.js';
import { isOverQuota, refused, type Step } from './step.js';
import { readTarget } from './target.js';

export async function importFiles(session: Session, paths: string[], options: ImportOptions): Promise<void> {
  const { dryRun = false } = options;
  const loaded = requireSkills(paths, options.format);
  const target = await readTarget(session, options);
  const planner = new Planner(session, target, 'import', options, dryRun);
  const applier = dryRun ? await dryRunApplier(session) : new ServerApplier(session, target, 'import', options);
  const takenBy = new Map<string, string>();

  async function importOne({ path, parsed }: LoadedSkill): Promise<Step> {
    if ('faults' in parsed) return refused({ path, slug: parsed.slug }, ...parsed.faults);
    const { slug } = parsed;
    const other = takenBy.get(slug);
    if (other !== undefined) return refused({ path, slug }, duplicateFault(parsed, other));
    const step = await applier.apply(await planner.forFile(path, parsed));
    // A refused file leaves the slug to the next, which may be the one that the skill came from.
    if (step.status !== 'refused' || isOverQuota(step)) takenBy.set(slug, `${path}:${parsed.slugOrigin.line}`);
    return step;
  }

  const steps: Step[] = [];
  try {
    await withProgress('Importing', loaded, async (item) => steps.push(await importOne(item)));
  } catch (error) {
    showSteps(steps, dryRun);
    say(`Stopped after ${steps.length} of ${loaded.length}. The same command goes on from there.`);
    throw error;
  }

  if (options.json) printResults(steps);
  else {
    showSteps(steps, dryRun);
    const counts = countByStatus(steps);
    say(dryRun ? `Nothing was written. Without --dry-run: ${counts}.` : `${counts}.`);
  }
  sayQuota(steps, applier.quotaAdvice);
  if (steps.some(({ status }) => status === 'refused')) io.exitCode = 1;
}
