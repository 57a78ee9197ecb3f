// `update` and `outdated` both compare each pin with what a call gets now.
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { printList } from '../terminal/list.js';
import { say } from '../terminal/output.js';
import { manifestOf, matches } from './folder.js';
import { Installer } from './installer.js';
import { nameOf, type Pin } from './lock.js';
import type { InstallOptions } from './options.js';
import { Project, shown } from './project.js';
import { Run } from './run.js';
import { type Choice, Source, type Withdrawal } from './source.js';
import { removeSkill } from './uninstall.js';

/** A version's SKILL.md can change with the server's release, unless it was imported, so the files are compared too. */
async function isCurrent(source: Source, pin: Pin, now: Choice): Promise<boolean> {
  return now.version === pin.version && matches(pin.manifest, manifestOf(await source.list(now)));
}

export function update(session: Session, slugs: string[], options: InstallOptions): Promise<void> {
  return Run.start(options, async (run) => {
    const jobs = run.project.installed(slugs);
    const source = await Source.open(session.user, options.workspace);
    await source.warnOfDeprecated(
      jobs.map(({ skill }) => skill),
      options.workspace,
    );
    const installer = new Installer(run, source);
    await run.each(jobs, async (job) => {
      if (job.isDropped) return removeSkill(run, job);
      const { skill: pin, dirs } = job;
      const now = await source.follow(pin, options.workspace);
      if ('status' in now) {
        run.record(job, { ...now, message: `${now.message}. It stays as it is` });
        return;
      }
      // An edited skill with no newer version has nothing to update, so its edits do not fail the command.
      const states = dirs.map((dir) => run.project.stateOf(dir, pin.slug));
      const isOnlyEdited = states.some(({ isEdited }) => isEdited) && !states.some(({ isBehind }) => isBehind);
      if (isOnlyEdited && !options.force && (await isCurrent(source, pin, now))) {
        run.record(job, { status: 'unchanged', message: 'is up to date, and keeps its local edits' });
        return;
      }
      await installer.install({ skill: now, dirs });
    });
  });
}

interface Outdated {
  slug: string;
  label: string | null;
  version: number;
  /** The version that `update` would install. */
  wanted: number | null;
  paths: string[];
  status: 'outdated' | 'behind' | 'dropped' | Withdrawal['status'];
  message: string;
}

export async function outdated(session: Session, slugs: string[], options: InstallOptions): Promise<void> {
  const project = new Project(options);
  const installed = project.installed(slugs);
  const source = await Source.open(session.user, options.workspace);
  await source.warnOfDeprecated(
    installed.map(({ skill }) => skill),
    options.workspace,
  );
  const items: Outdated[] = [];
  const notes: string[] = [];
  for (const { skill: pin, dirs, isDropped } of installed) {
    const states = dirs.map((dir) => project.stateOf(dir, pin.slug));
    const behind = states.find(({ isBehind }) => isBehind);
    const { slug, label = null } = pin;
    const item = { slug, label, version: (behind?.base ?? pin).version, paths: states.map((it) => shown(it.folder)) };
    if (isDropped) {
      const message = 'is no longer pinned; `skillog install` removes it';
      items.push({ ...item, wanted: null, status: 'dropped', message });
      continue;
    }
    const now = await source.follow(pin, options.workspace);
    if ('status' in now) {
      items.push({ ...item, wanted: null, ...now });
    } else if (!(await isCurrent(source, pin, now))) {
      const message = now.version === pin.version ? 'has other digests on the server' : 'can be updated';
      items.push({ ...item, wanted: now.version, status: 'outdated', message });
    } else if (behind) {
      const message = 'is not what the lock pins; `skillog install` writes that';
      items.push({ ...item, wanted: now.version, status: 'behind', message });
    } else if (states.some(({ isEdited }) => isEdited)) {
      notes.push(`${nameOf(pin)} has local edits.`);
    } else if (states.some(({ found }) => found.size === 0)) {
      notes.push(`${nameOf(pin)} is missing here; \`skillog install\` writes it.`);
    }
  }
  say(...notes);
  if (items.length > 0) io.exitCode = 1;
  await printList(options, items, {
    columns: {
      SKILL: ({ slug, label }) => nameOf({ slug, label: label ?? undefined }),
      INSTALLED: ({ version }) => String(version),
      WANTED: ({ wanted }) => String(wanted ?? '-'),
      NOTE: ({ message }) => message,
    },
    whenEmpty: `Every ${notes.length > 0 ? 'pinned version' : 'installed skill'} is what a call gets.`,
  });
}
