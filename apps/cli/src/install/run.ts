// What `install`, `update` and `uninstall` share: consent, the care for local edits, and the report.
import { join } from 'node:path';
import { SkillogError } from '#client';
import { io } from '../terminal/io.js';
import { Failure, printJson, say } from '../terminal/output.js';
import { differences, isSkillMd } from './folder.js';
import type { Pin } from './lock.js';
import type { InstallOptions } from './options.js';
import { type Project, shown } from './project.js';
import { isYes, Questions } from './questions.js';
import { type Capability, type Copy, describe } from './review.js';
import type { Choice, Withdrawal } from './source.js';

type Status = 'installed' | 'updated' | 'unchanged' | 'removed' | 'edited' | 'declined' | 'failed';

export interface Outcome {
  status: Status | Withdrawal['status'];
  message?: string;
  capabilities?: Capability[];
}

/** The skill that a step is about, and its folders. */
export interface Subject {
  skill: Choice;
  dirs: string[];
}

const EDITS_SHOWN = 10;
const SAVE_EVERY_MS = 5000;

const ADVICE: Partial<Record<Outcome['status'], string>> = {
  declined: 'To accept the scripts, hooks and tool grants above, answer y in a terminal, or add --yes.',
  edited: 'Copy what you want to keep out of those folders. Then add --force to discard the rest.',
  deleted: '`skillog uninstall SLUG` removes a deleted skill.',
  disabled: '`skillog uninstall SLUG` removes a disabled skill.',
  unlabelled: '`skillog install SLUG` or `skillog install SLUG@LABEL` chooses another version.',
};

export const nameOf = ({ slug, label }: Choice): string => (label === undefined ? slug : `${slug}@${label}`);

/** One command's work on a project. A skill that fails or is skipped does not stop the others. */
export class Run {
  private readonly items: (Outcome & { slug: string; label: string | null; version: number; paths: string[] })[] = [];
  private readonly questions = new Questions();
  private acceptsAll: boolean;
  private savedAt = performance.now();

  constructor(
    readonly project: Project,
    private readonly options: InstallOptions,
  ) {
    this.acceptsAll = options.yes ?? false;
  }

  /** Does `work` for each subject, saves the lock whatever happens, and reports. */
  async each<S extends Subject>(subjects: S[], work: (subject: S) => Promise<void>): Promise<void> {
    const { lock } = this.project;
    this.project.prepare(subjects.flatMap(({ dirs }) => dirs));
    try {
      for (const subject of subjects) {
        await work(subject).catch((error: unknown) => {
          if (!concernsOneSkill(error)) throw error;
          this.fail(subject, { status: 'failed', message: `failed: ${error.message}` });
        });
        if (performance.now() - this.savedAt > SAVE_EVERY_MS) this.save();
      }
    } finally {
      this.questions.close();
      lock.save();
    }
    this.summarize();
  }

  record({ skill, dirs }: Subject, outcome: Outcome): void {
    const { slug, label = null, version } = skill;
    const paths = dirs.map((dir) => shown(this.project.folderOf(dir, slug)));
    this.items.push({ slug, label, version, paths, ...outcome });
    if (this.options.json || (outcome.status === 'unchanged' && outcome.message === undefined)) return;
    say(`${nameOf(skill)} ${outcome.message ?? `${outcome.status}, version ${version}: ${paths.join(', ')}`}`);
  }

  /** Records that what was asked for was not done. */
  fail(subject: Subject, outcome: Outcome): void {
    io.exitCode = 1;
    this.record(subject, outcome);
  }

  /** Shows what a skill brings, even with `--yes`, and asks whether to write it. */
  async accepts({ skill, dirs }: Subject, capabilities: Capability[], isUpdate: boolean): Promise<boolean> {
    if (capabilities.length === 0) return true;
    const brings = isUpdate ? 'has new or changed' : 'has';
    say(
      `${nameOf(skill)}, version ${skill.version}, ${brings} scripts, hooks or tool grants:`,
      ...describe(capabilities),
    );
    if (this.acceptsAll) return true;
    const places = dirs.map((dir) => shown(join(this.project.lock.root, dir)));
    const answer = await this.ask(`Install ${skill.slug} in ${places.join(' and ')}? [y]es, [N]o, or yes to [a]ll:`);
    this.acceptsAll = answer === 'a' || answer === 'all';
    return this.acceptsAll || isYes(answer);
  }

  /** Returns why a folder with something of the user's must stay, unless the user gives it up. */
  async reasonToKeep(dir: string, { folder, found }: Copy, pin: Pin | undefined): Promise<string | undefined> {
    // A lock from someone else could name any folder of the project, such as `src`, as a skill.
    if (this.project.isOnlyInLock(dir) && ![...found.keys()].some(isSkillMd)) {
      return `${shown(folder)} has no SKILL.md, so it is left alone unless --dir names its parent`;
    }
    if (this.options.force) return undefined;
    const reason = `${shown(folder)} ${whatIsLocal({ folder, found }, pin)}`;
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
    const counts = new Map<Outcome['status'], number>();
    for (const { status } of this.items) counts.set(status, (counts.get(status) ?? 0) + 1);
    const total = [...counts].map(([status, count]) => `${count} ${status}`).join(', ');
    if (!this.options.json) say(`${total} (${lockFile}).`);
    say(...[...counts.keys()].flatMap((status) => ADVICE[status] ?? []));
  }
}

function whatIsLocal({ found }: Copy, pin: Pin | undefined): string {
  if (found.has('.')) return 'is a link or a file, which Skillog did not install';
  if (!pin) return 'was not installed by Skillog';
  const edits = differences(pin.manifest, found);
  const more = edits.length > EDITS_SHOWN ? [`and ${edits.length - EDITS_SHOWN} more`] : [];
  return `has local edits: ${[...edits.slice(0, EDITS_SHOWN), ...more].join(', ')}`;
}

/** A refused key, a server that is down or a bug would fail every skill, so those end the command. */
function concernsOneSkill(error: unknown): error is Error {
  if (error instanceof SkillogError) return ['not_found', 'erased', 'forbidden'].includes(error.code);
  return error instanceof Failure || (error instanceof Error && 'syscall' in error);
}
