import { statSync } from 'node:fs';
import type { Skill } from '#client';
import { duplicateFault } from '#formats';
import { Failure } from '../terminal/failure.js';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { say } from '../terminal/output.js';
import { type Applier, rehearsal, ServerApplier } from './applier.js';
import type { SyncOptions } from './options.js';
import { type Loaded, requireSkills } from './load.js';
import { type Place, readPlace } from './place.js';
import { Planner } from './planner.js';
import { fileIdOf } from './provenance.js';
import { printResults, sayQuota, showSteps, tallyOf } from './results.js';
import { type Source, sourceFor } from './source.js';
import { isDraft, kept, lacksRoom, refused, type Step } from './step.js';
import { findFiles } from './walk.js';
import { withProgress } from './with-progress.js';

/** The server allows 2,000, and the rest is for the mark that says where a version came from. */
const MAX_NOTE_CHARACTERS = 1950;

interface Plan {
  files: Step[];
  /** For the source's skills that have no file. */
  fileless: Step[];
}

const isRefused = ({ status }: Step) => status === 'refused';

/** An adoption changes nothing that a caller gets, so it does not fail a check. */
const differs = ({ status }: Step) => !['unchanged', 'kept', 'adopted'].includes(status);

export async function sync(session: Session, dir: string, given: SyncOptions): Promise<void> {
  requireUsable(dir, given);
  const source = sourceFor(dir, given.source);
  const options = { ...given, source: source.name };
  const { check = false } = options;
  const loaded = requireSkills([dir], options.format);
  requireAdoptable(loaded, options);
  const place = await readPlace(session, options);
  const planner = new Planner(session, place, 'sync', options, check);
  const own = [...place.skills.values()].filter(({ syncSource }) => syncSource === source.name);
  const files = await planFiles(planner, loaded);
  const plan = { files, fileless: await planFileless(planner, dir, own, files, options) };

  const rehearsed = await rehearsal(session);
  const forecast = await carryOut(plan, rehearsed);
  if (!options.json)
    showSteps(
      forecast.filter((step) => step.status !== 'unchanged' || isDraft(step)),
      true,
    );
  const applier = check ? rehearsed : new ServerApplier(session, place, 'sync', options);
  const steps = check ? forecast : await carryOut(plan, applier);

  if (options.json) printResults(steps);
  else {
    showSteps(
      steps.filter(({ status }, index) => status !== forecast[index]?.status),
      false,
    );
    const tally = tallyOf(steps.map(({ status }) => status));
    say(check && steps.some(differs) ? `The server differs from the files. Without --check: ${tally}.` : `${tally}.`);
  }
  say(...adviceAfter(steps, place, source, options));
  sayQuota(steps, applier.quotaAdvice);
  if (steps.some((step) => (check ? differs(step) || isDraft(step) : isRefused(step)))) io.exitCode = 1;
}

function requireUsable(dir: string, { scope, workspace, note = '' }: SyncOptions): void {
  if (scope === undefined && workspace === undefined)
    throw new Failure('Say which skills to change, with --scope or --workspace.');
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new Failure(`There is no folder ${dir}. Check the path.`);
  if (Array.from(note).length > MAX_NOTE_CHARACTERS)
    throw new Failure(`Shorten --note to ${MAX_NOTE_CHARACTERS} characters.`);
}

function requireAdoptable(loaded: Loaded[], { adopt = [] }: SyncOptions): void {
  const stray = adopt.find((slug) => !loaded.some(({ reading }) => reading.slug === slug));
  if (stray !== undefined) throw new Failure(`No file has the slug "${stray}", so --adopt cannot take it over.`);
}

async function planFiles(planner: Planner, loaded: Loaded[]): Promise<Step[]> {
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
  return steps;
}

async function planFileless(
  planner: Planner,
  dir: string,
  own: Skill[],
  files: Step[],
  { prune }: SyncOptions,
): Promise<Step[]> {
  const slugs = new Set(files.map(({ slug }) => slug));
  const fileless = own.filter(({ slug }) => !slugs.has(slug));
  if (!prune || fileless.length === 0 || files.some(isRefused)) return fileless.map(kept);
  if (fileless.length > 1 && fileless.length === own.length) {
    throw new Failure(
      `No file matches any of this source's ${own.length} skills, so --prune would delete them all. Nothing was changed.`,
      'Check the folder and the source. If both are right, sync once without --prune, and then with it.',
    );
  }
  const read = new Set(files.map(({ path }) => path));
  const silent = findFiles([dir]).filter(({ path, problem }) => !read.has(path) && problem === undefined);
  const silentFiles = new Map(silent.map(({ path }) => [fileIdOf(path), path]));
  const steps: Step[] = [];
  for (const skill of fileless) steps.push(await planner.forPruning(skill, silentFiles));
  return steps;
}

/**
 * Files are saved before anything is pruned, because a file that the server refuses may be a renamed skill.
 * The files that lacked room under the quota get a second try after the deletions.
 */
async function carryOut({ files, fileless }: Plan, applier: Applier): Promise<Step[]> {
  const outcomes = new Map<Step, Step>();
  const outcomeOf = (step: Step) => outcomes.get(step) ?? step;
  const apply = (steps: Step[]) =>
    withProgress('Applying', steps, async (step) => outcomes.set(step, await applier.apply(step)));

  await apply(files);
  if (files.map(outcomeOf).some((step) => isRefused(step) && !lacksRoom(step))) {
    return [...fileless.map((step) => (step.status === 'deleted' ? kept(step.skill) : step)), ...files.map(outcomeOf)];
  }
  await apply(fileless);
  await apply(files.filter((step) => lacksRoom(outcomeOf(step))));
  return [...fileless, ...files].map(outcomeOf);
}

function adviceAfter(steps: Step[], place: Place, source: Source, { prune, json }: SyncOptions): string[] {
  const handled = new Set(steps.map(({ slug }) => slug));
  const others = [...place.skills.values()].filter(({ slug, origin }) => origin === 'custom' && !handled.has(slug));
  const keeps = steps.some(({ status }) => status === 'kept');
  return [
    keeps && prune && 'Nothing is pruned while a file is refused.',
    keeps && !prune && !json && "--prune deletes this source's skills that have no file.",
    others.length > 0 && prune && `Skills of another source, or of none, are not pruned: ${others.length} here.`,
    steps.some(isDraft) && 'The label live lags behind the files. --publish moves it.',
    !json && `The source is ${source.name}`,
    source.isLocal &&
      'The folder has no git remote "origin", so its source holds only at this path on this machine. ' +
        'To sync it from elsewhere too, name it with --source.',
  ].filter((line) => typeof line === 'string');
}
