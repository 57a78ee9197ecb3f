import { statSync } from 'node:fs';
import { duplicateFault } from '#formats';
import { Failure } from '../failure.js';
import type { Session } from '../session.js';
import { say } from '../terminal/output.js';
import { rehearsal, ServerApplier } from './applier.js';
import type { SyncOptions } from './options.js';
import { type Loaded, requireSkills } from './load.js';
import { type Place, readPlace } from './place.js';
import { Planner } from './planner.js';
import { printResults, sayQuota, showSteps, tallyOf } from './results.js';
import { refused, type Step } from './step.js';
import { withProgress } from './with-progress.js';

/** The server allows 2,000, and the rest is for the mark that says where a version came from. */
const MAX_NOTE_CHARACTERS = 1950;

const isIdle = ({ status }: Step) => status === 'unchanged' || status === 'kept';

export async function sync(session: Session, dir: string, options: SyncOptions): Promise<void> {
  const { check = false } = options;
  requireUsable(dir, options);
  const loaded = requireSkills([dir], options.format);
  const place = await readPlace(session, options);
  const plan = await planFor(new Planner(session, place, 'sync', options, check), place, loaded, options);

  const rehearsed = await rehearsal(session);
  const forecast: Step[] = [];
  for (const step of plan) forecast.push(await rehearsed.apply(step));
  if (!options.json)
    showSteps(
      forecast.filter(({ status }) => status !== 'unchanged'),
      true,
    );

  const applier = check ? rehearsed : new ServerApplier(session, place, 'sync', options);
  const steps = check ? forecast : [];
  if (!check) await withProgress('Applying', plan, async (step) => steps.push(await applier.apply(step)));

  if (options.json) printResults(steps);
  else {
    showSteps(
      steps.filter(({ status }, index) => status !== forecast[index]?.status),
      false,
    );
    const tally = tallyOf(steps.map(({ status }) => status));
    say(check && !steps.every(isIdle) ? `The server differs from the files. Without --check: ${tally}.` : `${tally}.`);
    if (!options.prune && steps.some(({ status }) => status === 'kept'))
      say('--prune deletes the skills that have no file.');
  }
  sayQuota(steps, applier.quotaAdvice);
  if (steps.some((step) => (check ? !isIdle(step) : step.status === 'refused'))) process.exitCode = 1;
}

function requireUsable(dir: string, { scope, workspace, note = '' }: SyncOptions): void {
  if (scope === undefined && workspace === undefined)
    throw new Failure('Say which skills to change, with --scope or --workspace.');
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new Failure(`There is no folder ${dir}. Check the path.`);
  if (Array.from(note).length > MAX_NOTE_CHARACTERS)
    throw new Failure(`Shorten --note to ${MAX_NOTE_CHARACTERS} characters.`);
}

/** Deletions come first, since they make room under the quota. */
async function planFor(planner: Planner, place: Place, loaded: Loaded[], options: SyncOptions): Promise<Step[]> {
  const bySlug = new Map<string | null, Loaded[]>();
  for (const item of loaded) bySlug.set(item.reading.slug, [...(bySlug.get(item.reading.slug) ?? []), item]);

  const steps: Step[] = [];
  await withProgress('Comparing', loaded, async (item) => {
    const { path, reading } = item;
    const subject = { path, slug: reading.slug };
    const rival = bySlug.get(reading.slug)?.find((other) => other !== item);
    if ('faults' in reading) steps.push(refused(subject, ...reading.faults));
    else if (rival) steps.push(refused(subject, duplicateFault(reading, rival.path)));
    else steps.push(await planner.forFile(path, reading));
  });

  const custom = [...place.skills.values()].filter(({ origin }) => origin === 'custom');
  const fileless = custom.filter(({ slug }) => !bySlug.has(slug));
  // A file that is refused may be one of these skills, broken or renamed.
  const prunes = options.prune && steps.every(({ status }) => status !== 'refused');
  if (options.prune && !prunes && fileless.length > 0) say('Nothing is pruned while a file is refused.');
  if (options.prune && fileless.length > 1 && fileless.length === custom.length) {
    throw new Failure(
      `No file matches any of the ${custom.length} skills here, so --prune would delete them all. Nothing was changed.`,
      'Check the folder and the scope. If both are right, sync once without --prune, and then with it.',
    );
  }
  const removals: Step[] = [];
  for (const skill of fileless) {
    removals.push(
      prunes ? await planner.forPruning(skill) : { status: 'kept', path: null, slug: skill.slug, skill, warnings: [] },
    );
  }
  return [...removals, ...steps];
}
