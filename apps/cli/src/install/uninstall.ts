import { Failure } from '../terminal/output.js';
import { removeFolder } from './folder.js';
import type { InstallOptions } from './options.js';
import { type Installed, shown } from './project.js';
import { Run } from './run.js';

export async function uninstall(slugs: string[], options: InstallOptions): Promise<void> {
  if (options.all && slugs.length > 0) throw new Failure('Name the skills to remove, or give --all, but not both.');
  if (!options.all && slugs.length === 0) throw new Failure('Name the skills to remove, or give --all.');
  await Run.start(options, (run) => run.each(run.project.installed(slugs), (job) => removeSkill(run, job)));
}

/** Removes a skill's folders, receipts and pins. If one of the folders must stay, all do. */
export async function removeSkill(run: Run, job: Installed): Promise<void> {
  const { project } = run;
  const { slug } = job.skill;
  const states = job.dirs.map((dir) => project.stateOf(dir, slug));
  const dropped = job.isDropped ? 'is no longer pinned, and ' : '';
  for (const state of states.filter(({ isEdited }) => isEdited)) {
    const reason = await run.reasonToKeep(state);
    if (reason !== undefined) {
      run.fail(job, { status: 'edited', message: `${dropped}was kept: ${reason}` });
      return;
    }
  }
  for (const { dir, folder } of states) {
    removeFolder(folder);
    project.receipts.remove(dir, slug);
    project.lock.set(dir, slug);
  }
  const paths = states.map(({ folder }) => shown(folder)).join(', ');
  run.record(job, { status: 'removed', ...(job.isDropped && { message: `${dropped}was removed: ${paths}` }) });
}
