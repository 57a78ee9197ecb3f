import { isLabel, isSlug, LABEL_RULE, SLUG_RULE, TAG_RULE } from '#api';
import { tagsIn } from '#formats';
import { slugOf } from '../lookup/find-skill.js';
import { pickWorkspace } from '../lookup/placement.js';
import type { Session } from '../session/session.js';
import { Failure, say } from '../terminal/output.js';
import { isPresent } from './folder.js';
import { Installer } from './installer.js';
import { Lock, nameOf } from './lock.js';
import type { InstallOptions } from './options.js';
import { type Installed, type Project, projectRoot, repositoryTop, shown } from './project.js';
import { Run } from './run.js';
import { type Choice, Source } from './source.js';
import { removeSkill } from './uninstall.js';

export async function install(session: Session, typed: string[], options: InstallOptions): Promise<void> {
  const wantsAll = options.all || options.tag !== undefined;
  if (wantsAll && typed.length > 0) throw new Failure('Name skills, or give --all or --tag, but not both.');
  const names = namesOf(typed);
  const tags = tagsOf(options.tag ?? []);
  await Run.start(options, async (run) => {
    const { project } = run;
    const source = await Source.open(session.user, options.workspace);
    if (!wantsAll && typed.length === 0) return reproduce(run, source, options);

    const workspace = await pickWorkspace(session, options);
    const chosen = wantsAll ? await chooseAll(project, source, workspace, tags) : [];
    for (const [slug, label] of names) chosen.push(await source.choose(workspace, slug, label));
    await warnOfOthers(project, source, new Set(chosen.map(({ slug }) => slug)));
    if (chosen.length === 0) {
      const tagged = tags.length > 0 ? ` with the tag ${tags.join(' and ')}` : '';
      throw new Failure(`You have no skill${tagged} to call in the workspace ${workspace}.`);
    }

    await source.warnOfDeprecated(chosen, workspace);
    const hadLock = isPresent(project.lock.file);
    const installer = new Installer(run, source);
    const jobs = chosen.map((skill) => ({ skill, dirs: project.targetDirs }));
    await run.each(jobs, (job) => installer.install(job));
    if (!project.isShared) return;
    await warnOfPersonal(project, source, chosen);
    if (!hadLock) warnOfSubfolder(project);
  });
}

/** Tells of the installed skills, other than `slugs`, that a call no longer gets or the lock no longer pins. */
async function warnOfOthers(project: Project, source: Source, slugs: Set<string>): Promise<void> {
  for (const { pin } of project.lock.list(project.namedDirs)) {
    const now = slugs.has(pin.slug) ? pin : await source.follow(pin);
    if ('status' in now) say(`warning: The installed ${nameOf(pin)} ${now.message}.`);
  }
  for (const { skill } of project.dropped().filter(({ skill }) => !slugs.has(skill.slug))) {
    say(`warning: The installed ${nameOf(skill)} is no longer pinned. A bare \`skillog install\` removes it.`);
  }
}

async function warnOfPersonal({ lock, targetDirs }: Project, source: Source, chosen: Choice[]): Promise<void> {
  const personal: string[] = [];
  for (const { slug, id, workspace } of chosen) {
    const isPinned = targetDirs.some((dir) => lock.get(dir, slug)?.id === id);
    if (isPinned && (await source.palette(workspace)).get(slug)?.scope === 'personal') personal.push(slug);
  }
  if (personal.length === 0) return;
  say(
    `warning: ${shown(lock.file)} pins personal skills, so \`skillog install\` will fail for your teammates: ` +
      `${personal.join(', ')}. Move them to a workspace, or uninstall them here and install them with --user.`,
  );
}

function warnOfSubfolder({ lock }: Project): void {
  const top = repositoryTop() ?? lock.root;
  if (top === lock.root || !isPresent(lock.file)) return;
  say(`warning: The new lock holds only for this folder. For the whole repository, install in ${top}.`);
}

/** Spells tags as an import does, so that `Code Review` finds `code-review`. */
function tagsOf(typed: string[]): string[] {
  return typed.flatMap((text) => {
    const tags = tagsIn({ tags: text });
    if (tags.length === 0) throw new Failure(`"${text}" is not a tag. A tag has ${TAG_RULE}.`);
    return tags;
  });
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
async function chooseAll(project: Project, source: Source, workspace: string, tags: string[]): Promise<Choice[]> {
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

/**
 * Installs what the lock pins, wherever the labels are now, and removes what it no longer pins.
 * A skill that is deleted or disabled is not written, and nor is a version that is not approved.
 */
async function reproduce(run: Run, source: Source, options: InstallOptions): Promise<void> {
  const installer = new Installer(run, source);
  const jobs = skillsToReproduce(run.project, options);
  await source.warnOfDeprecated(
    jobs.map(({ skill }) => skill),
    options.workspace,
  );
  await run.each(jobs, async (job) => {
    if (job.isDropped) return removeSkill(run, job);
    const { skill: pin } = job;
    const now = await source.follow(pin, options.workspace);
    if ('status' in now && ['deleted', 'disabled', 'unapproved'].includes(now.status)) {
      installer.withhold(job, now, pin.manifest);
      return;
    }
    if ('status' in now) say(`warning: ${nameOf(pin)} ${now.message}.`);
    await installer.install(job, pin.manifest);
  });
}

/**
 * The skills of a bare `install`. If `--dir` or `--agent` names a folder that has no pinned or dropped
 * skill, all the project's pins are installed there too.
 */
function skillsToReproduce(project: Project, { dir }: InstallOptions): Installed[] {
  const { lock, namedDirs } = project;
  if (!namedDirs) return project.installed([]);
  const pinned = lock.list(namedDirs).map(({ pin, dirs }) => ({ skill: pin, dirs }));
  const known = [...pinned, ...project.dropped()];
  const newDirs = namedDirs.filter((named) => !known.some(({ dirs }) => dirs.includes(named)));
  if (newDirs.length === 0) return known;
  const all = (dir === undefined ? lock : new Lock(projectRoot())).list();
  if (all.length === 0) return project.installed([]);
  const twice = all.find(({ pin }, index) => all[index + 1]?.pin.slug === pin.slug);
  if (twice) throw new Failure(`The lock has several pins of ${twice.pin.slug}. Name the skills to install.`);
  return [...known, ...all.map(({ pin }) => ({ skill: pin, dirs: newDirs }))];
}
