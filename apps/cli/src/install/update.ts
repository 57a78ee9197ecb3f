// `update` and `outdated` both compare each pin with what a call gets now.
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { printList } from '../terminal/list.js';
import { manifestOf, matches } from './folder.js';
import { Installer } from './installer.js';
import type { Pin } from './lock.js';
import type { InstallOptions } from './options.js';
import { Project, shown } from './project.js';
import { Run } from './run.js';
import { type Choice, Source, type Withdrawal } from './source.js';

/** A version's SKILL.md can change with the server's release, unless it was imported, so the files are compared too. */
async function isCurrent(source: Source, pin: Pin, now: Choice): Promise<boolean> {
  return now.version === pin.version && matches(pin.manifest, manifestOf(await source.list(now)));
}

export async function update(session: Session, slugs: string[], options: InstallOptions): Promise<void> {
  const project = new Project(options);
  const subjects = project.installed(slugs).map(({ pin, dirs }) => ({ skill: pin, dirs }));
  const source = await Source.open(session.user, options.workspace);
  const run = new Run(project, options);
  const installer = new Installer(run, source);
  await run.each(subjects, async (subject) => {
    const { skill: pin, dirs } = subject;
    const now = await source.follow(pin, options.workspace);
    if ('status' in now) {
      run.record(subject, { ...now, message: `${now.message}. It stays as it is` });
      return;
    }
    // A local edit is in nobody's way while there is nothing newer.
    const isEdited = installer.targetsOf(subject).some((target) => target.isEdited);
    if (isEdited && !options.force && (await isCurrent(source, pin, now))) {
      run.record(subject, { status: 'unchanged', message: 'is up to date, and keeps its local edits' });
      return;
    }
    await installer.install({ skill: now, dirs });
  });
}

interface Outdated {
  slug: string;
  label: string | null;
  version: number;
  /** The version that `update` would install. */
  wanted: number | null;
  paths: string[];
  status: 'outdated' | Withdrawal['status'];
  message: string;
}

export async function outdated(session: Session, slugs: string[], options: InstallOptions): Promise<void> {
  const project = new Project(options);
  const installed = project.installed(slugs);
  const source = await Source.open(session.user, options.workspace);
  const items: Outdated[] = [];
  for (const { pin, dirs } of installed) {
    const { slug, label = null, version } = pin;
    const item = { slug, label, version, paths: dirs.map((dir) => shown(project.folderOf(dir, slug))) };
    const now = await source.follow(pin, options.workspace);
    if ('status' in now) items.push({ ...item, wanted: null, ...now });
    else if (!(await isCurrent(source, pin, now))) {
      const message = now.version === version ? 'has other digests on the server' : 'can be updated';
      items.push({ ...item, wanted: now.version, status: 'outdated', message });
    }
  }
  if (items.length > 0) io.exitCode = 1;
  await printList(options, items, {
    columns: {
      SKILL: ({ slug, label }) => (label === null ? slug : `${slug}@${label}`),
      INSTALLED: ({ version }) => String(version),
      WANTED: ({ wanted }) => String(wanted ?? '-'),
      NOTE: ({ message }) => message,
    },
    whenEmpty: 'Every installed skill is what a call gets.',
  });
}
