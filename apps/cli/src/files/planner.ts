import type { Skill, SkillVersion } from '#client';
import { fileChanges, filesNewIn, LIVE } from '#domain';
import { atSlug, type Diagnostic, faultsOf, reservedFault, warningsOf } from '#formats';
import type { Session } from '../session/session.js';
import { type Changes, changesFor, withLiveLabel } from './changes.js';
import { isContentOf, type LocalSkill } from './content.js';
import { reservedSlugs, type SyncOptions } from './options.js';
import { importConflict, pruneConflict, syncConflict } from './ownership.js';
import { fileIdOf, type Operation } from './provenance.js';
import { secretsIn } from './skill-folder.js';
import { DRAFT, refused, type Step } from './step.js';
import type { Target } from './target.js';

/** Plans the step for a file, or for a skill that has no file. It never writes to the server. */
export class Planner {
  private readonly reserved: ReadonlySet<string>;

  constructor(
    private readonly session: Session,
    private readonly target: Target,
    private readonly operation: Operation,
    /** A sync always has a `source`, and an import has none. */
    private readonly options: SyncOptions,
    /** No route lists the server's reserved slugs, so a dry run reads them from local settings. */
    isDryRun: boolean,
  ) {
    this.reserved = isDryRun ? reservedSlugs({}, target.builtins) : new Set(target.builtins);
  }

  async forFile(path: string, file: LocalSkill): Promise<Step> {
    const skill = this.target.skills.get(file.slug);
    if (skill) return this.forSkill(path, file, skill);
    const subject = { path, slug: file.slug };
    if (this.reserved.has(file.slug)) return refused(subject, reservedFault(file));
    const changes = changesFor(file, [], {});
    const { faults, warnings } = this.check(file, changes);
    if (faults.length > 0) return refused(subject, ...faults);
    return { status: 'created', ...subject, ...savingOf(path, file, changes), warnings };
  }

  async forPruning(skill: Skill, emptyFiles: ReadonlyMap<string, string>): Promise<Step> {
    const subject = { path: null, slug: skill.slug, skill };
    if (this.target.denial) return refused(subject, { code: 'forbidden', message: this.target.denial });
    const conflict = pruneConflict(skill, await this.historyOf(skill), emptyFiles, this.options.overwrite);
    return conflict ? refused(subject, conflict) : { status: 'deleted', ...subject, warnings: [] };
  }

  private async forSkill(path: string, file: LocalSkill, skill: Skill): Promise<Step> {
    const { source, publish, overwrite } = this.options;
    const subject = { path, slug: file.slug, skill };
    const hasHistory = file.versions.length > 1 || file.versions.some(({ labels }) => labels.length > 0);
    const known = hasHistory ? await this.historyOf(skill) : undefined;
    const toMatch = changesFor(file, known ?? [skill], skill.labels);
    const isBehind = await this.isLiveBehind(file, skill);
    const changes = isBehind && publish ? withLiveLabel(toMatch, skill) : toMatch;
    const isSame = changes.saves.length + changes.labels.length === 0;
    const labelWarnings = isBehind && !publish ? [draftWarning(file, skill)] : [];

    const adopts = this.operation === 'sync' && skill.origin === 'custom' && skill.syncSource !== source;
    const unchanged = (): Step => ({
      status: 'unchanged',
      ...subject,
      warnings: [...warningsOf(file), ...labelWarnings],
    });
    if (isSame && !adopts) return unchanged();

    const found = isSame ? { faults: [], warnings: [] } : this.check(file, changes, skill);
    if (found.faults.length > 0) return refused(subject, ...found.faults);
    if (skill.origin !== 'custom') return refused(subject, marketplaceFault(file));
    const history = known ?? (await this.historyOf(skill));
    const match = { path, file, skill, history, rewrites: changes.saves.length > 0 };
    const conflict =
      source === undefined ? importConflict(match, overwrite) : syncConflict(match, { ...this.options, source });
    if (conflict) return refused(subject, conflict);
    // Only an adoption gets here with a read-only key. It is skipped so that `--check` passes.
    if (this.target.denial) return unchanged();

    const warnings = [
      ...found.warnings,
      ...(adopts && match.rewrites ? [adoptionWarning(file, skill)] : []),
      ...movedLabels(file, skill, toMatch),
      ...labelWarnings,
    ];
    return { status: isSame ? 'adopted' : 'updated', ...subject, ...savingOf(path, file, changes, skill), warnings };
  }

  /** The faults and warnings that the server would give for these changes. */
  private check(file: LocalSkill, { saves }: Changes, skill?: Skill) {
    const { allowSecrets = false } = this.options;
    // The server, too, searches only the files that are new to the skill.
    const added = saves.flatMap(({ content: { files } }) => filesNewIn({ files }, skill));
    const secrets = secretsIn(file, allowSecrets ? [] : added);
    const faults = [...faultsOf(file.slug, saves, allowSecrets), ...secrets.faults];
    const { denial } = this.target;
    if (faults.length > 0) return { faults, warnings: [] };
    if (denial) return { faults: [{ code: 'forbidden', message: denial }], warnings: [] };
    return { faults, warnings: [...warningsOf(file), ...secrets.warnings] };
  }

  /** Whether `live` points to other content than the file's, unless the file sets `live`. */
  private async isLiveBehind(file: LocalSkill, skill: Skill): Promise<boolean> {
    const live = skill.labels[LIVE];
    if (live === undefined || file.versions.some(({ labels }) => labels.includes(LIVE))) return false;
    const called = live === skill.version ? skill : await this.session.client.versions.get(skill.id, live);
    return !isContentOf(called, file);
  }

  /** The history up to the version that was listed, which is the one that a write will require. */
  private async historyOf({ id, version }: Skill): Promise<SkillVersion[]> {
    return (await this.session.client.versions.list(id).all()).filter((it) => it.version <= version);
  }
}

function savingOf(path: string, file: LocalSkill, changes: Changes, skill?: Skill) {
  const saved = changes.saves.at(-1)?.content;
  return { file, fileId: fileIdOf(path), ...changes, files: saved ? fileChanges(skill?.files, saved.files) : [] };
}

const marketplaceFault = (file: LocalSkill): Diagnostic =>
  atSlug(file, 'read_only_skill', `/${file.slug} is a marketplace skill here: delete it, or ${file.slugOrigin.advice}`);

function draftWarning(file: LocalSkill, { labels }: Skill): Diagnostic {
  const message = `This is a draft: /${file.slug} calls version ${labels[LIVE] ?? ''} until the label ${LIVE} is moved`;
  return atSlug(file, DRAFT, message);
}

function adoptionWarning(file: LocalSkill, { version, updatedBy }: Skill): Diagnostic {
  const message = `This source adopts the skill, and replaces version ${version} by ${updatedBy}, which stays in the history`;
  return atSlug(file, 'adopted', message);
}

function movedLabels(file: LocalSkill, { labels }: Skill, changes: Changes): Diagnostic[] {
  return [...changes.labels.map(([label]) => label), ...changes.saves.flatMap((it) => it.labels)]
    .filter((label) => Object.hasOwn(labels, label))
    .map((label) => atSlug(file, 'label_moved', `The label ${label} moves from version ${labels[label] ?? ''}`));
}
