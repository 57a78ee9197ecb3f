import { isLabel, isSlug, LABEL_RULE, SLUG_RULE } from '#api';
import { slugOf } from '../lookup/find-skill.js';
import { pickWorkspace } from '../lookup/placement.js';
import type { Session } from '../session/session.js';
import { Failure, say } from '../terminal/output.js';
import { matches } from './folder.js';
import { Installer } from './installer.js';
import { Lock, type Locked } from './lock.js';
import type { InstallOptions } from './options.js';
import { Project, projectRoot } from './project.js';
import { nameOf, Run } from './run.js';
import { type Choice, Source } from './source.js';

export async function install(session: Session, typed: string[], options: InstallOptions): Promise<void> {
  const wantsAll = options.all || options.tag !== undefined;
  if (wantsAll && typed.length > 0) throw new Failure('Name skills, or give --all or --tag, but not both.');
  const names = namesOf(typed);
  const project = new Project(options);
  const source = await Source.open(session.user, options.workspace);
  const run = new Run(project, options);
  if (!wantsAll && typed.length === 0) return reproduce(run, source, options);

  const workspace = await pickWorkspace(session, options);
  const chosen = wantsAll ? await chooseAll(project, source, workspace, options.tag) : [];
  for (const [slug, label] of names) chosen.push(await source.choose(workspace, slug, label));

  const slugs = new Set(chosen.map(({ slug }) => slug));
  for (const { pin } of project.lock.list(project.namedDirs)) {
    const now = slugs.has(pin.slug) ? pin : await source.follow(pin);
    if ('status' in now) say(`warning: The installed ${nameOf(pin)} ${now.message}.`);
  }
  if (chosen.length === 0) {
    const tagged = options.tag ? ` with the tag ${options.tag.join(' and ')}` : '';
    throw new Failure(`You have no skill${tagged} to call in the workspace ${workspace}.`);
  }
  const installer = new Installer(run, source);
  const subjects = chosen.map((skill) => ({ skill, dirs: project.targetDirs }));
  await run.each(subjects, (subject) => installer.install(subject));
}

/** Reads each `SLUG[@LABEL]`, and gives the labels by slug. */
function namesOf(typed: string[]): Map<string, string | undefined> {
  const names = new Map<string, string | undefined>();
  for (const text of typed) {
    const [slug = '', label] = slugOf(text).split(/@(.*)/s);
    if (!isSlug(slug)) throw new Failure(`"${text}" is not SLUG or SLUG@LABEL. A slug has ${SLUG_RULE}.`);
    if (label !== undefined && !isLabel(label)) throw new Failure(`"${text}" needs a label of ${LABEL_RULE}.`);
    if (names.has(slug) && names.get(slug) !== label) throw new Failure(`${slug} has one folder, so name one label.`);
    names.set(slug, label);
  }
  return names;
}

/** A skill that was installed with a label keeps it, for as long as it has that label. */
async function chooseAll(project: Project, source: Source, workspace: string, tags: string[] = []): Promise<Choice[]> {
  const labelled = project.lock.list(project.targetDirs).filter(({ pin }) => pin.label !== undefined);
  const chosen: Choice[] = [];
  for (const item of (await source.palette(workspace)).values()) {
    if (!tags.every((tag) => item.tags.includes(tag))) continue;
    const pin = labelled.find(({ pin }) => pin.id === item.id)?.pin;
    const kept = pin && (await source.follow(pin, workspace));
    if (kept && 'status' in kept) say(`warning: ${item.slug} ${kept.message}, so it gets what a bare call gets.`);
    chosen.push(kept && !('status' in kept) ? kept : await source.choose(workspace, item.slug));
  }
  return chosen;
}

/** Installs what the lock pins, wherever the labels are now. A deleted or disabled skill is not written. */
async function reproduce(run: Run, source: Source, options: InstallOptions): Promise<void> {
  const installer = new Installer(run, source);
  const subjects = pinsToReproduce(run.project, options).map(({ pin, dirs }) => ({ skill: pin, dirs }));
  await run.each(subjects, async (subject) => {
    const pin = subject.skill;
    const now = await source.follow(pin, options.workspace);
    if ('status' in now && (now.status === 'deleted' || now.status === 'disabled')) {
      const isThere = installer.targetsOf(subject).every(({ found }) => matches(pin.manifest, found));
      if (isThere) run.record(subject, { ...now, message: `${now.message}. Its folder stays` });
      else run.fail(subject, { ...now, message: `${now.message}. It was not installed` });
      return;
    }
    if ('status' in now) say(`warning: ${nameOf(pin)} ${now.message}.`);
    await installer.install(subject, pin.manifest);
  });
}

/** A named folder that has pins gets those. One that has none gets all the project's. */
function pinsToReproduce(project: Project, { dir }: InstallOptions): Locked[] {
  const { lock, namedDirs = [] } = project;
  const newDirs = namedDirs.filter((named) => lock.list([named]).length === 0);
  if (newDirs.length === 0) return project.installed([]);
  const all = (dir === undefined ? lock : new Lock(projectRoot())).list();
  if (all.length === 0) return project.installed([]);
  const twice = all.find(({ pin }, index) => all[index + 1]?.pin.slug === pin.slug);
  if (twice) throw new Failure(`The lock has several pins of ${twice.pin.slug}. Name the skills to install.`);
  return [...lock.list(namedDirs), ...all.map(({ pin }) => ({ pin, dirs: newDirs }))];
}
