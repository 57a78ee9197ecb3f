import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Skill } from '#client';
import { duplicateFault } from '#formats';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { type Applier, dryRunApplier, ServerApplier } from './applier.js';
import { type LoadedSkill, requireSkills } from './load.js';
import type { SyncOptions } from './options.js';
import { Planner } from './planner.js';
import { fileIdOf } from './provenance.js';
import { countByStatus, hasNews, printResults, sayQuota, showSteps } from './results.js';
import { describePending, LABELS_HELD } from './reviews.js';
import { type Source, sourceFor } from './source.js';
import { isDraft, isOverQuota, kept, refused, type Step } from './step.js';
import { readTarget, type Target } from './target.js';
import { findFiles } from './walk.js';

/** The server allows 2,000 characters. The rest is left for the mark that `noteFor` appends. */
const MAX_NOTE_CHARACTERS = 1950;

interface Plan {
  files: Step[];
  /** The steps for this source's skills that have no file. */
  orphans: Step[];
}

const isRefused = ({ status }: Step) => status === 'refused';

/** Whether a step fails `--check`. An adoption does not, as it changes nothing for callers. */
const differs = ({ status }: Step) => !['unchanged', 'kept', 'adopted'].includes(status);

/** Whether a review rule keeps the skill from being as its file says. */
const isHeld = ({ review, warnings }: Step) =>
  review !== undefined || warnings.some(({ code }) => code === LABELS_HELD);

export async function sync(session: Session, dir: string, given: SyncOptions): Promise<void> {
  requireUsable(dir, given);
  const source = sourceFor(dir, given.source);
  const options = { ...given, source: source.name };
  const { check = false } = options;
  const loaded = requireSkills([dir], options.format);
  requireAdoptable(loaded, options);
  const target = await readTarget(session, options);
  const planner = new Planner(session, target, 'sync', options, check);
  const own = [...target.skills.values()].filter(({ syncSource }) => syncSource === source.name);
  const files = await planFiles(planner, loaded);
  const plan = { files, orphans: await planOrphans(planner, dir, own, files, options) };

  const dryRun = await dryRunApplier(session);
  const planned = await applyPlan(plan, dryRun);
  const noteworthy = planned.filter((step) => step.status !== 'unchanged' || hasNews(step));
  if (!options.json) showSteps(noteworthy, true);
  const applier = check ? dryRun : new ServerApplier(session, target, 'sync', options);
  const steps = check ? planned : await applyPlan(plan, applier);

  if (options.json) printResults(steps);
  else {
    const unexpected = steps.filter(({ status }, index) => status !== planned[index]?.status);
    showSteps(unexpected, false);
    for (const [index, { slug, skill, review }] of steps.entries()) {
      const isNews = review && !isDeepStrictEqual(review, planned[index]?.review);
      if (isNews) say(`/${slug ?? ''}: ${describePending(review, skill)}`);
    }
    const counts = countByStatus(steps);
    say(check && steps.some(differs) ? `The server differs from the files. Without --check: ${counts}.` : `${counts}.`);
  }
  say(...adviceAfter(steps, target, source, options));
  sayQuota(steps, applier.quotaAdvice);
  if (steps.some((step) => (check ? differs(step) || isDraft(step) || isHeld(step) : isRefused(step)))) io.exitCode = 1;
}

function requireUsable(dir: string, { scope, workspace, maintainer, note = '' }: SyncOptions): void {
  if ((scope ?? workspace ?? maintainer) === undefined)
    throw new Failure('Say which skills to change, with --scope or --workspace, or with --maintainer.');
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new Failure(`There is no folder ${dir}. Check the path.`);
  if (Array.from(note).length > MAX_NOTE_CHARACTERS)
    throw new Failure(`Shorten --note to ${MAX_NOTE_CHARACTERS} characters.`);
}

function requireAdoptable(loaded: LoadedSkill[], { adopt = [] }: SyncOptions): void {
  const unmatched = adopt.find((slug) => !loaded.some(({ parsed }) => parsed.slug === slug));
  if (unmatched !== undefined)
    throw new Failure(`No file has the slug "${unmatched}", so --adopt cannot take it over.`);
}

async function planFiles(planner: Planner, loaded: LoadedSkill[]): Promise<Step[]> {
  const bySlug = new Map<string | null, LoadedSkill[]>();
  for (const item of loaded) bySlug.set(item.parsed.slug, [...(bySlug.get(item.parsed.slug) ?? []), item]);

  const steps: Step[] = [];
  await withProgress('Comparing', loaded, async (item) => {
    const { path, parsed } = item;
    const subject = { path, slug: parsed.slug };
    const duplicate = bySlug.get(parsed.slug)?.find((other) => other !== item);
    if ('faults' in parsed) steps.push(refused(subject, ...parsed.faults));
    else if (duplicate) steps.push(refused(subject, duplicateFault(parsed, duplicate.path)));
    else steps.push(await planner.forFile(path, parsed));
  });
  return steps;
}

async function planOrphans(
  planner: Planner,
  dir: string,
  own: Skill[],
  files: Step[],
  { prune }: SyncOptions,
): Promise<Step[]> {
  const slugs = new Set(files.map(({ slug }) => slug));
  const orphans = own.filter(({ slug }) => !slugs.has(slug));
  if (!prune || orphans.length === 0 || files.some(isRefused)) return orphans.map(kept);
  if (orphans.length > 1 && orphans.length === own.length) {
    throw new Failure(
      `No file matches any of this source's ${own.length} skills, so --prune would delete them all. Nothing was changed.`,
      'Check the folder and the source. If both are right, sync once without --prune, and then with it.',
    );
  }
  const read = new Set(files.map(({ path }) => path));
  const empty = findFiles([dir]).filter(({ path, problem }) => !read.has(path) && problem === undefined);
  const emptyFiles = new Map(empty.map(({ path }) => [fileIdOf(path), path]));
  const steps: Step[] = [];
  for (const skill of orphans) steps.push(await planner.forPruning(skill, emptyFiles));
  return steps;
}

/**
 * Files are saved before anything is pruned, because a file that the server refuses may be a
 * renamed skill. The files that lacked room under the quota get a second try after the deletions.
 */
async function applyPlan({ files, orphans }: Plan, applier: Applier): Promise<Step[]> {
  const outcomes = new Map<Step, Step>();
  const outcomeOf = (step: Step) => outcomes.get(step) ?? step;
  const apply = (steps: Step[]) =>
    withProgress('Applying', steps, async (step) => outcomes.set(step, await applier.apply(step)));

  await apply(files);
  if (files.map(outcomeOf).some((step) => isRefused(step) && !isOverQuota(step))) {
    return [...orphans.map((step) => (step.status === 'deleted' ? kept(step.skill) : step)), ...files.map(outcomeOf)];
  }
  await apply(orphans);
  await apply(files.filter((step) => isOverQuota(outcomeOf(step))));
  return [...orphans, ...files].map(outcomeOf);
}

function adviceAfter(steps: Step[], target: Target, source: Source, { prune, json }: SyncOptions): string[] {
  const handled = new Set(steps.map(({ slug }) => slug));
  const others = [...target.skills.values()].filter(({ slug, origin }) => origin === 'custom' && !handled.has(slug));
  const keeps = steps.some(({ status }) => status === 'kept');
  return [
    keeps && prune && 'Nothing is pruned while a file is refused.',
    keeps && !prune && !json && "--prune deletes this source's skills that have no file.",
    others.length > 0 && prune && `Skills of another source, or of none, are not pruned: ${others.length} here.`,
    steps.some(isDraft) && 'The label live lags behind the files. --publish moves it.',
    steps.some(({ review }) => review?.state === 'needed') && '--publish opens the reviews that are needed.',
    !json && `The source is ${source.name}`,
    source.isLocal &&
      'The folder has no git remote "origin", so its source holds only at this path on this machine. ' +
        'To sync it from elsewhere too, name it with --source.',
  ].filter((line) => typeof line === 'string');
}
