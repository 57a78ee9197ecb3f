import { Failure } from '../terminal/output.js';
import { differences, digestOf, type Manifest, manifestOf, matches, replaceFolder, scanFolder } from './folder.js';
import { LOCK_FILE, type Pin } from './lock.js';
import { type Copy, newCapabilities } from './review.js';
import type { Run, Subject } from './run.js';
import type { Source } from './source.js';

interface Target extends Copy {
  dir: string;
  /** What the lock says is there. */
  pin: Pin | undefined;
  isEdited: boolean;
}

/** Brings one skill's folders to one version. If one of them must stay as it is, all do. */
export class Installer {
  constructor(
    private readonly run: Run,
    private readonly source: Source,
  ) {}

  targetsOf({ skill: { slug }, dirs }: Subject): Target[] {
    const { project } = this.run;
    return dirs.map((dir) => {
      const folder = project.folderOf(dir, slug);
      const found = scanFolder(folder);
      return { dir, folder, found, pin: project.lock.get(dir, slug), isEdited: project.isEdited(dir, slug, found) };
    });
  }

  /** If `pinned` is given, the server's files must be just those. */
  async install(subject: Subject, pinned?: Manifest): Promise<void> {
    const { run, source } = this;
    const { skill, dirs } = subject;
    const entries = await source.list(skill);
    const manifest = manifestOf(entries);
    const [difference] = pinned ? [...differences(pinned, manifest), ...differences(manifest, pinned)] : [];
    if (difference !== undefined) {
      throw new Failure(
        `The server's version ${skill.version} does not match the digests in ${LOCK_FILE} (${difference}). ` +
          `If you trust the server, \`skillog update ${skill.slug}\` pins what it has.`,
      );
    }

    const targets = this.targetsOf(subject);
    const stale = targets.filter(({ found }) => !matches(manifest, found));
    const intact = targets.filter((target) => !stale.includes(target));
    for (const target of stale.filter(({ found }) => found.size > 0)) {
      if (!target.isEdited) {
        intact.push(target);
        continue;
      }
      const reason = await run.reasonToKeep(target.dir, target, target.pin);
      if (reason !== undefined) {
        run.fail(subject, { status: 'edited', message: `was skipped: ${reason}` });
        return;
      }
    }

    const files = stale.length > 0 ? await source.download(skill, entries) : [];
    const capabilities = newCapabilities(files, stale.length > 0 ? intact : []);
    if (!(await run.accepts(subject, capabilities, intact.length > 0))) {
      run.fail(subject, { status: 'declined', message: 'was skipped, since it was not accepted', capabilities });
      return;
    }

    // A download or a question takes time, in which the user may have edited a file.
    if (!stale.every(({ folder, found }) => digestOf(found) === digestOf(scanFolder(folder)))) {
      throw new Failure('Its folder changed while this command ran. Run it again.');
    }
    for (const target of targets) {
      if (stale.includes(target)) replaceFolder(target.folder, files);
      run.project.receipts.write(target.dir, skill.slug, manifest);
      run.project.lock.set(target.dir, skill.slug, { ...skill, manifest });
    }
    const written = stale.some(({ found }) => found.size > 0) ? 'updated' : 'installed';
    run.record({ skill, dirs }, { status: stale.length > 0 ? written : 'unchanged', capabilities });
  }
}
