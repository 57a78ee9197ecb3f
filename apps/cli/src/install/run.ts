// What `install`, `update` and `uninstall` share: consent, the care for local edits, and the report.
import { join } from 'node:path';
import { SkillogError } from '#client';
import { countByStatus } from '../files/results.js';
import { io } from '../terminal/io.js';
import { Failure, printJson, say } from '../terminal/output.js';
import { isYes, Questions } from '../terminal/questions.js';
import { exclusively, hasSkillMd, manifestChanges } from './folder.js';
import { nameOf } from './lock.js';
import type { InstallOptions } from './options.js';
import { type FolderState, Project, shown } from './project.js';
import { type Capability, describe } from './review.js';
import type { Choice, Withdrawal } from './source.js';

type Status = 'installed' | 'updated' | 'unchanged' | 'removed' | 'edited' | 'declined' | 'failed';

export interface JobResult {
  status: Status | Withdrawal['status'];
  message?: string;
  capabilities?: Capability[];
}

/** One skill that a command works on, and its folders. */
export interface Job {
  skill: Choice;
  dirs: string[];
}

const EDITS_SHOWN = 10;
const SAVE_EVERY_MS = 5000;

const ADVICE: Partial<Record<JobResult['status'], string>> = {
  declined: 'To accept what is listed above, answer y in a terminal, or add --yes.',
  edited: 'Copy what you want to keep out of those folders. Then add --force to discard the rest.',
  deleted: '`skillog uninstall SLUG` removes a deleted skill.',
  disabled: '`skillog uninstall SLUG` removes a disabled skill.',
  unapproved: '`skillog update SLUG` pins the approved version. If there is none, see `skillog review list`.',
  unlabelled: '`skillog install SLUG` or `skillog install SLUG@LABEL` chooses another version.',
};

/** How the summary words a status whose name alone would mislead. */
const SUMMARY_WORDS: Partial<Record<JobResult['status'], string>> = { edited: 'skipped because of your edits' };

/** One command's work on a project. A skill that fails or is skipped does not stop the others. */
export class Run {
  private readonly items: (JobResult & { slug: string; label: string | null; version: number; paths: string[] })[] = [];
  private readonly questions = new Questions();
  private acceptsAll: boolean;
  private savedAt = performance.now();

  private constructor(
    readonly project: Project,
    private readonly options: InstallOptions,
  ) {
    this.acceptsAll = options.yes ?? false;
  }

  /** Reads the project once no other command is changing it, and keeps others waiting until `work` ends. */
  static start(options: InstallOptions, work: (run: Run) => Promise<void>): Promise<void> {
    return exclusively(new Project(options).lock.root, async () => {
      const project = new Project(options);
      project.forgetDisowned();
      await work(new Run(project, options));
    });
  }

  /** Does `work` for each job, saves the lock whatever happens, and reports. */
  async each<J extends Job>(jobs: J[], work: (job: J) => Promise<void>): Promise<void> {
    const { lock } = this.project;
    this.project.prepare(jobs.flatMap(({ dirs }) => dirs));
    try {
      for (const job of jobs) {
        await work(job).catch((error: unknown) => {
          if (!concernsOneSkill(error)) throw error;
          this.fail(job, { status: 'failed', message: `failed: ${error.message}` });
        });
        if (performance.now() - this.savedAt > SAVE_EVERY_MS) this.save();
      }
    } finally {
      this.questions.close();
      lock.save();
    }
    this.summarize();
  }

  record({ skill, dirs }: Job, result: JobResult): void {
    const { slug, label = null, version } = skill;
    const paths = dirs.map((dir) => shown(this.project.folderOf(dir, slug)));
    this.items.push({ slug, label, version, paths, ...result });
    if (this.options.json || (result.status === 'unchanged' && result.message === undefined)) return;
    say(`${nameOf(skill)} ${result.message ?? `${result.status}, version ${version}: ${paths.join(', ')}`}`);
  }

  /** Records that what was asked for was not done. */
  fail(job: Job, result: JobResult): void {
    io.exitCode = 1;
    this.record(job, result);
  }

  /** Shows what a skill brings, even with `--yes`, and asks whether to write it. */
  async accepts({ skill, dirs }: Job, capabilities: Capability[], isUpdate: boolean): Promise<boolean> {
    if (capabilities.length === 0) return true;
    const brings = isUpdate ? 'has new or changed' : 'has';
    say(
      `${nameOf(skill)}, version ${skill.version}, ${brings} scripts, hooks, tool grants or nested skills:`,
      ...describe(capabilities),
    );
    if (this.acceptsAll) return true;
    const places = dirs.map((dir) => shown(join(this.project.lock.root, dir)));
    const answer = await this.ask(`Install ${skill.slug} in ${places.join(' and ')}? [y]es, [N]o, or yes to [a]ll:`);
    this.acceptsAll = answer === 'a' || answer === 'all';
    return this.acceptsAll || isYes(answer);
  }

  /** Returns why a folder with something of the user's must stay, unless the user gives it up. */
  async reasonToKeep(state: FolderState): Promise<string | undefined> {
    const { dir, folder, found } = state;
    // A lock from someone else could name any folder of the project, such as `src`, as a skill.
    if (this.project.isOnlyInLock(dir) && !hasSkillMd(found)) {
      return `${shown(folder)} has no SKILL.md, so it is left alone unless --dir names its parent`;
    }
    if (this.options.force) return undefined;
    const reason = `${shown(folder)} ${whatIsLocal(state)}`;
    return !this.options.yes && isYes(await this.ask(`${reason}. Discard it? [y/N]`)) ? undefined : reason;
  }

  /** The lock is saved first, since the user may answer with Ctrl-C. */
  private ask(question: string): Promise<string> {
    if (io.stdin.isTTY) this.save();
    return this.questions.ask(question);
  }

  private save(): void {
    this.project.lock.save();
    this.savedAt = performance.now();
  }

  private summarize(): void {
    const lockFile = shown(this.project.lock.file);
    if (this.options.json) printJson({ lockFile, items: this.items });
    const statuses = this.items.map(({ status }) => status);
    const total = countByStatus(statuses.map((status) => ({ status: SUMMARY_WORDS[status] ?? status })));
    if (!this.options.json) say(`${total} (${lockFile}).`);
    say(...[...new Set(statuses)].flatMap((status) => ADVICE[status] ?? []));
  }
}

function whatIsLocal({ found, base }: FolderState): string {
  if (found.has('.')) return 'is a link or a file, which Skillog did not install';
  if (!base) return 'was not installed by Skillog';
  const edits = manifestChanges(base.manifest, found);
  const more = edits.length > EDITS_SHOWN ? [`and ${edits.length - EDITS_SHOWN} more`] : [];
  return `has local edits: ${[...edits.slice(0, EDITS_SHOWN), ...more].join(', ')}`;
}

/** A refused key, a server that is down or a bug would fail every skill, so those end the command. */
function concernsOneSkill(error: unknown): error is Error {
  if (error instanceof SkillogError) return ['not_found', 'erased', 'forbidden'].includes(error.code);
  return error instanceof Failure || (error instanceof Error && 'syscall' in error);
}
