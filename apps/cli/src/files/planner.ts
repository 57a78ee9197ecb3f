import { isUnderRule, type Skill, type SkillVersion } from '#client';
import { fileChanges, filesNewIn, LIVE } from '#domain';
import { atSlug, type Diagnostic, faultsOf, reservedFault, warningsOf } from '#formats';
import type { Session } from '../session/session.js';
import { describeUsage, recentCalls, usageIfAvailable } from '../usage/recent.js';
import { warnOfBreaking } from './breaking.js';
import { type Changes, changesFor, withLiveLabel } from './changes.js';
import { isContentOf, type LocalSkill } from './content.js';
import { reservedSlugs, type SyncOptions } from './options.js';
import { importConflict, pruneConflict, syncConflict } from './ownership.js';
import { fileIdOf, type Operation } from './provenance.js';
import {
  type Pending,
  pendingOf,
  planOtherReview,
  unrequested,
  warnOfHeldLabels,
  withApprovedLabels,
} from './reviews.js';
import { secretsIn } from './skill-folder.js';
import { DRAFT, refused, type Step } from './step.js';
import type { Target } from './target.js';

/** The writes for a file whose skill exists, and what they leave between the file and its callers. */
interface Publishing {
  changes: Changes;
  review?: Pending;
  withdraws?: string;
  /** The labels that the file itself moves. */
  moved: Diagnostic[];
  /** These are shown even if nothing is written. */
  warnings: Diagnostic[];
}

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
    const step = { status: 'created', ...subject, ...savingOf(path, file, changes), warnings } as const;
    if (!this.target.hasRule) return step;
    return {
      ...step,
      review: unrequested(this.options.publish),
      warnings: [...warnings, ...warnOfHeldLabels(file, changes)],
    };
  }

  async forPruning(skill: Skill, emptyFiles: ReadonlyMap<string, string>): Promise<Step> {
    const subject = { path: null, slug: skill.slug, skill };
    const denial = this.otherMaintainer(skill) ?? this.target.denialFor(skill);
    if (denial) return refused(subject, { code: 'forbidden', message: denial });
    const conflict = pruneConflict(skill, await this.historyOf(skill), emptyFiles, this.options.overwrite);
    if (conflict) return refused(subject, conflict);
    return { status: 'deleted', ...subject, warnings: await this.warnOfUse(skill) };
  }

  private async forSkill(path: string, file: LocalSkill, skill: Skill): Promise<Step> {
    const { source, overwrite } = this.options;
    const subject = { path, slug: file.slug, skill };
    const otherMaintainer = this.otherMaintainer(skill);
    if (otherMaintainer) return refused(subject, atSlug(file, 'slug_taken', otherMaintainer));
    const hasHistory = file.versions.length > 1 || file.versions.some(({ labels }) => labels.length > 0);
    const known = hasHistory ? await this.historyOf(skill) : undefined;
    const toMatch = changesFor(file, known ?? [skill], skill.labels);
    const {
      changes,
      review,
      withdraws,
      moved,
      warnings: labelWarnings,
    } = isUnderRule(skill)
      ? await this.publishByReview(file, skill, toMatch, known)
      : await this.publishByLabel(file, skill, toMatch);
    const isSame = changes.saves.length + changes.labels.length === 0 && review?.state !== 'planned' && !withdraws;

    const adopts = this.operation === 'sync' && skill.origin === 'custom' && skill.syncSource !== source;
    const unchanged = (): Step => ({
      status: 'unchanged',
      ...subject,
      review,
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
    if (this.target.denialFor(skill)) return unchanged();

    const breaking = isSame ? [] : warnOfBreaking(file, { skill, history, changes, review });
    const warnings = [
      ...found.warnings,
      ...(adopts && match.rewrites ? [adoptionWarning(file, skill)] : []),
      ...moved,
      ...labelWarnings,
      ...breaking,
      ...(breaking.length > 0 ? await this.warnOfUse(skill) : []),
    ];
    return {
      status: isSame ? 'adopted' : 'updated',
      ...subject,
      ...savingOf(path, file, changes, skill),
      review,
      withdraws,
      warnings,
    };
  }

  private async publishByLabel(file: LocalSkill, skill: Skill, toMatch: Changes): Promise<Publishing> {
    const moved = movedLabels(file, skill, toMatch);
    if (!(await this.isLiveBehind(file, skill))) return { changes: toMatch, moved, warnings: [] };
    if (this.options.publish) return { changes: withLiveLabel(toMatch, skill), moved, warnings: [] };
    return { changes: toMatch, moved, warnings: [draftWarning(file, skill)] };
  }

  private async publishByReview(
    file: LocalSkill,
    skill: Skill,
    toMatch: Changes,
    known?: SkillVersion[],
  ): Promise<Publishing> {
    // Most skills of a run are live as their file has them, and then cost no request.
    const isSettled = !known && !skill.openReview && toMatch.saves.length === 0 && skill.labels[LIVE] === skill.version;
    if (isSettled) return { changes: toMatch, moved: [], warnings: [] };
    const ruled = {
      skill,
      history: known ?? (await this.historyOf(skill)),
      reviews: await this.session.user.reviews.list({ skillId: skill.id }).all(),
    };
    const changes = withApprovedLabels(toMatch, ruled);
    const { publish } = this.options;
    const review = pendingOf(file, toMatch, ruled, publish);
    const { withdraws, warnings: other } = planOtherReview(file, ruled, review, {
      publish,
      userId: this.target.userId,
    });
    const warnings = [...warnOfHeldLabels(file, toMatch, changes.labels), ...other];
    return { changes, review, withdraws, moved: movedLabels(file, skill, { ...changes, saves: [] }), warnings };
  }

  private async warnOfUse({ id, slug }: Skill): Promise<Diagnostic[]> {
    const usage = await usageIfAvailable(this.session, id);
    return usage && recentCalls(usage) > 0 ? [{ code: 'in_use', message: describeUsage(slug, usage) }] : [];
  }

  /** Files never hand a skill to another maintainer, since a stricter rule there would stop its calls. */
  private otherMaintainer({ slug, origin, maintainer }: Skill): string | undefined {
    const asked = this.target.maintainer;
    if (asked === undefined || asked === maintainer || origin !== 'custom') return undefined;
    const handOver = `skillog edit ${slug} --scope global --maintainer ${asked}`;
    return `/${slug} is maintained by ${maintainer ?? "the org's admins"}. An admin can hand it over: ${handOver}`;
  }

  /** The faults and warnings that the server would give for these changes. */
  private check(file: LocalSkill, { saves }: Changes, skill?: Skill) {
    const { allowSecrets = false } = this.options;
    // The server, too, searches only the files that are new to the skill.
    const added = saves.flatMap(({ content: { files } }) => filesNewIn({ files }, skill));
    const secrets = secretsIn(file, allowSecrets ? [] : added);
    const faults = [...faultsOf(file.slug, saves, allowSecrets), ...secrets.faults];
    const denial = this.target.denialFor(skill);
    if (faults.length > 0) return { faults, warnings: [] };
    if (denial) return { faults: [{ code: 'forbidden', message: denial }], warnings: [] };
    return { faults, warnings: [...warningsOf(file), ...secrets.warnings] };
  }

  /** Whether `live` points to other content than the file's, unless the file sets `live`. */
  private async isLiveBehind(file: LocalSkill, skill: Skill): Promise<boolean> {
    const live = skill.labels[LIVE];
    if (live === undefined || file.versions.some(({ labels }) => labels.includes(LIVE))) return false;
    const called = live === skill.version ? skill : await this.session.user.versions.get(skill.id, live);
    return !isContentOf(called, file);
  }

  /** The history up to the version that was listed, which is the one that a write will require. */
  private async historyOf({ id, version }: Skill): Promise<SkillVersion[]> {
    return (await this.session.user.versions.list(id).all()).filter((it) => it.version <= version);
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
