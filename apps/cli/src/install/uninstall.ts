import { Failure } from '../terminal/output.js';
import { removeFolder, scanFolder } from './folder.js';
import type { InstallOptions } from './options.js';
import { Project } from './project.js';
import { Run } from './run.js';

export async function uninstall(slugs: string[], options: InstallOptions): Promise<void> {
  if (Boolean(options.all) === slugs.length > 0) throw new Failure('Either name the skills to remove, or give --all.');
  const project = new Project(options);
  const run = new Run(project, options);
  const subjects = project.installed(slugs).map(({ pin, dirs }) => ({ skill: pin, dirs }));
  await run.each(subjects, async (subject) => {
    const { skill: pin, dirs } = subject;
    for (const dir of dirs) {
      const folder = project.folderOf(dir, pin.slug);
      const found = scanFolder(folder);
      if (!project.isEdited(dir, pin.slug, found)) continue;
      const reason = await run.reasonToKeep(dir, { folder, found }, pin);
      if (reason !== undefined) {
        run.fail(subject, { status: 'edited', message: `was kept: ${reason}` });
        return;
      }
    }
    for (const dir of dirs) {
      removeFolder(project.folderOf(dir, pin.slug));
      project.receipts.remove(dir, pin.slug);
      project.lock.set(dir, pin.slug);
    }
    run.record(subject, { status: 'removed' });
  });
}
