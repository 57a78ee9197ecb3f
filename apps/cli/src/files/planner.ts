import type { Skill, SkillVersion } from '#client';
import { LIVE } from '#domain';
import { faultsOf, type FileSkill, type Remark, reservedFault, warningsOf } from '#formats';
import type { Session } from '../session.js';
import { type Changes, changesFor } from './changes.js';
import type { FileOptions } from './options.js';
import type { Place } from './place.js';
import { cameFromFile, fileIdOf, unseenEdit, type Verb } from './provenance.js';
import { reservedSlugs } from './reserved.js';
import { type Fault, refused, type Step } from './step.js';

/** Decides what one file or one skill without a file calls for. It only reads. */
export class Planner {
  private readonly reserved: ReadonlySet<string>;

  constructor(
    private readonly session: Session,
    private readonly place: Place,
    private readonly verb: Verb,
    private readonly options: FileOptions,
    /** No route lists the host's commands, so a run that will not ask the server goes by this machine's settings. */
    isForecast: boolean,
  ) {
    this.reserved = isForecast ? reservedSlugs({}, place.builtins) : new Set(place.builtins);
  }

  async forFile(path: string, file: FileSkill): Promise<Step> {
    const { slug } = file;
    const skill = this.place.skills.get(slug);
    const subject = { path, slug, skill };
    if (!skill && this.reserved.has(slug)) return refused(subject, reservedFault(file));

    const hasHistory = file.versions.length > 1 || file.versions.some(({ labels }) => labels.length > 0);
    const history = skill && hasHistory ? await this.historyOf(skill) : undefined;
    const changes = changesFor(file, history ?? (skill ? [skill] : []), skill?.labels ?? {});
    if (skill && changes.saves.length + changes.labels.length === 0) {
      return { status: 'unchanged', path, slug, skill, warnings: warningsOf(file) };
    }

    const faults = faultsOf(slug, changes.saves, this.options.allowSecrets ?? false);
    if (faults.length > 0) return refused(subject, ...faults);
    if (this.place.barrier) return refused(subject, { code: 'forbidden', message: this.place.barrier });
    const fileId = fileIdOf(path);
    const conflict = skill && (await this.conflictOf(skill, { ...file, id: fileId }, changes, history));
    if (conflict) return refused(subject, conflict);
    const warnings = [...warningsOf(file), ...(skill ? warnOfLabels(skill, file, changes) : [])];
    return { status: skill ? 'updated' : 'created', ...subject, file, fileId, ...changes, warnings };
  }

  /** A skill that only ever lived on the server is what pruning is for. One that was edited after its file is not. */
  async forPruning(skill: Skill): Promise<Step> {
    const subject = { path: null, slug: skill.slug, skill };
    if (this.place.barrier) return refused(subject, { code: 'forbidden', message: this.place.barrier });
    const history = this.options.overwrite ? [] : await this.historyOf(skill);
    const edit = unseenEdit(history, {}, this.verb);
    if (!edit || cameFromFile(edit) || !history.some(cameFromFile))
      return { status: 'deleted', ...subject, warnings: [] };
    const message = `/${skill.slug} was edited on the server ${whenOf(edit)}. Keep it with \`skillog export\`, or prune it with --overwrite`;
    return refused(subject, { code: 'version_conflict', message });
  }

  private async conflictOf(
    skill: Skill,
    file: FileSkill & { id: string },
    { saves }: Changes,
    known: SkillVersion[] | undefined,
  ): Promise<Fault | undefined> {
    const { line, wayOut } = file.naming;
    if (skill.origin !== 'custom') {
      return {
        code: 'read_only_skill',
        line,
        message: `/${skill.slug} is a marketplace skill here: delete it, or ${wayOut}`,
      };
    }
    if (this.options.overwrite || saves.length === 0) return undefined;
    const history = known ?? (await this.historyOf(skill));
    const edit = unseenEdit(history, file, this.verb);
    if (!edit) return undefined;
    if (edit.version === 1 || cameFromFile(edit)) {
      const message = `/${skill.slug} exists with other content, which is not from this file. To replace it, give --overwrite; to keep both, ${wayOut}`;
      return { code: 'slug_taken', line, message };
    }
    const message = `/${skill.slug} was edited on the server ${whenOf(edit)}. Bring the edit into the files with \`skillog export\`, or discard it with --overwrite`;
    return { code: 'version_conflict', line, message };
  }

  /** Only up to the version that was listed, which is the one that a write will insist on. */
  private async historyOf({ id, version }: Skill): Promise<SkillVersion[]> {
    return (await this.session.client.versions.list(id).all()).filter((it) => it.version <= version);
  }
}

const whenOf = ({ version, actor, time }: SkillVersion) => `(version ${version}, by ${actor} at ${time})`;

function warnOfLabels({ slug, labels }: Skill, { naming: { line } }: FileSkill, changes: Changes): Remark[] {
  const set = [...changes.labels.map(([label]) => label), ...changes.saves.flatMap((it) => it.labels)];
  const moved = set
    .filter((label) => Object.hasOwn(labels, label))
    .map((label) => ({
      code: 'label_moved',
      line,
      message: `The label ${label} moves from version ${labels[label] ?? ''}`,
    }));
  if (labels[LIVE] === undefined || set.includes(LIVE) || changes.saves.length === 0) return moved;
  const message = `This is a draft: /${slug} calls version ${labels[LIVE]} until the label ${LIVE} is moved`;
  return [...moved, { code: 'draft', line, message }];
}
