import { Failure } from '../terminal/output.js';
import {
  manifestChanges,
  fingerprintOf,
  type Manifest,
  manifestOf,
  matches,
  replaceFolder,
  scanFolder,
} from './folder.js';
import { LOCK_FILE } from './lock.js';
import { newCapabilities } from './review.js';
import type { Run, Job } from './run.js';
import type { Source, Withdrawal } from './source.js';

/** Brings one skill's folders to one version. If one of them must stay as it is, all do. */
export class Installer {
  constructor(
    private readonly run: Run,
    private readonly source: Source,
  ) {}

  /** If `pinned` is given, the server's files must be just those. */
  async install(job: Job, pinned?: Manifest): Promise<void> {
    const { run, source } = this;
    const { project } = run;
    const { skill, dirs } = job;
    const entries = await source.listIfApproved(skill);
    if ('status' in entries) {
      this.withhold(job, entries, pinned);
      return;
    }
    const manifest = manifestOf(entries);
    const [difference] = pinned ? [...manifestChanges(pinned, manifest), ...manifestChanges(manifest, pinned)] : [];
    if (difference !== undefined) {
      throw new Failure(
        `The server's version ${skill.version} does not match the digests in ${LOCK_FILE} (${difference}). ` +
          `If you trust the server, \`skillog update ${skill.slug}\` pins what it has.`,
      );
    }

    const targets = dirs.map((dir) => project.stateOf(dir, skill.slug));
    const stale = targets.filter(({ found }) => !matches(manifest, found));
    const intact = targets.filter((target) => !stale.includes(target));
    for (const target of stale.filter(({ found }) => found.size > 0)) {
      if (!target.isEdited) {
        intact.push(target);
        continue;
      }
      const reason = await run.reasonToKeep(target);
      if (reason !== undefined) {
        run.fail(job, { status: 'edited', message: `was skipped: ${reason}` });
        return;
      }
    }

    const files = stale.length > 0 ? await source.download(skill, entries) : [];
    const capabilities = newCapabilities(files, stale.length > 0 ? intact : []);
    if (!(await run.accepts(job, capabilities, intact.length > 0))) {
      run.fail(job, { status: 'declined', message: 'was skipped, since it was not accepted', capabilities });
      return;
    }

    // A download or a question takes time, in which the user may have edited a file.
    if (!stale.every(({ folder, found }) => fingerprintOf(found) === fingerprintOf(scanFolder(folder)))) {
      throw new Failure('Its folder changed while this command ran. Run it again.');
    }
    const pin = { ...skill, manifest };
    for (const target of targets) {
      const { dir, folder } = target;
      if (stale.includes(target)) replaceFolder(folder, files);
      const isWritten = stale.includes(target) || project.receipts.get(dir, pin.slug)?.isWritten === true;
      project.receipts.write({ dir, pin, isWritten });
      project.lock.set(dir, pin.slug, pin);
    }
    const written = stale.some(({ found }) => found.size > 0) ? 'updated' : 'installed';
    run.record({ skill, dirs }, { status: stale.length > 0 ? written : 'unchanged', capabilities });
  }

  /** Reports a skill that must not be written. That is a failure unless its folders have the `pinned` files already. */
  withhold(job: Job, { status, message }: Withdrawal, pinned?: Manifest): void {
    const { run } = this;
    const isThere = pinned && job.dirs.every((dir) => matches(pinned, run.project.stateOf(dir, job.skill.slug).found));
    if (isThere) run.record(job, { status, message: `${message}. Its folder stays` });
    else run.fail(job, { status, message: `${message}. It was not installed` });
  }
}
