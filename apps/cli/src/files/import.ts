import { duplicateFault } from '#formats';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { say } from '../terminal/output.js';
import { rehearsal, ServerApplier } from './applier.js';
import { type Loaded, requireSkills } from './load.js';
import type { ImportOptions } from './options.js';
import { readPlace } from './place.js';
import { Planner } from './planner.js';
import { printResults, sayQuota, showSteps, tallyOf } from './results.js';
import { lacksRoom, refused, type Step } from './step.js';
import { withProgress } from './with-progress.js';

export async function importFiles(session: Session, paths: string[], options: ImportOptions): Promise<void> {
  const { dryRun = false } = options;
  const loaded = requireSkills(paths, options.format);
  const place = await readPlace(session, options);
  const planner = new Planner(session, place, 'import', options, dryRun);
  const applier = dryRun ? await rehearsal(session) : new ServerApplier(session, place, 'import', options);
  const claims = new Map<string, string>();

  async function importOne({ path, reading }: Loaded): Promise<Step> {
    if ('faults' in reading) return refused({ path, slug: reading.slug }, ...reading.faults);
    const { slug } = reading;
    const claim = claims.get(slug);
    if (claim !== undefined) return refused({ path, slug }, duplicateFault(reading, claim));
    const step = await applier.apply(await planner.forFile(path, reading));
    // A refused file leaves the slug to the next, which may be the one that the skill came from.
    if (step.status !== 'refused' || lacksRoom(step)) claims.set(slug, `${path}:${reading.slugOrigin.line}`);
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
    const tally = tallyOf(steps.map(({ status }) => status));
    say(dryRun ? `Nothing was written. Without --dry-run: ${tally}.` : `${tally}.`);
  }
  sayQuota(steps, applier.quotaAdvice);
  if (steps.some(({ status }) => status === 'refused')) io.exitCode = 1;
}
