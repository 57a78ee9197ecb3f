import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SkillContent } from '#api';
import { isUnderRule, type Skill, SkillogError } from '#client';
import { filesNewIn, patchBetween } from '#domain';
import { type Diagnostic, reservedFault } from '#formats';
import type { Session } from '../session/session.js';
import type { SyncOptions } from './options.js';
import { noteFor, type Operation } from './provenance.js';
import { type Pending, proposedSave, unrequested, warnOfHeldLabels } from './reviews.js';
import { bytesOf, FolderFault } from './skill-folder.js';
import { OVER_QUOTA, refused, type Save, type Step } from './step.js';
import type { Target } from './target.js';

/** Applies a planned step, and returns it with its outcome. */
export interface Applier {
  apply(step: Step): Promise<Step>;
  /** What to tell the user, once, if a skill was refused for the quota. */
  readonly quotaAdvice: string | undefined;
}

/** An applier that writes nothing, but counts skills against the quota as the server would. */
export async function dryRunApplier({ client, user }: Session): Promise<Applier> {
  // A service key cannot read the quota as its user, so there the plan takes it that there is room.
  if (user !== client) return { quotaAdvice: undefined, apply: (step) => Promise.resolve(step) };
  const [{ feature, tier, limit, current }, { org }] = await Promise.all([client.quota(), client.me()]);
  let room = limit === null ? Infinity : limit - current;
  return {
    quotaAdvice: `The ${tier} tier allows ${limit ?? ''} skills (${feature}), and this org has ${current}. Its operator can lift the limit: skillog org set-tier ${org} enterprise`,
    apply(step) {
      if (step.status === 'created' && room <= 0) return Promise.resolve(refused(step, OVER_QUOTA));
      if (step.status === 'created') room--;
      if (step.status === 'deleted') room++;
      return Promise.resolve(step);
    },
  };
}

export class ServerApplier implements Applier {
  quotaAdvice: string | undefined;
  private isFull = false;

  constructor(
    private readonly session: Session,
    private readonly target: Target,
    private readonly operation: Operation,
    private readonly options: Pick<SyncOptions, 'note' | 'allowSecrets' | 'source' | 'publish'>,
  ) {}

  /** A refusal fails only this step. A server error, a bad key or a rate limit stops the run. */
  async apply(step: Step): Promise<Step> {
    if (step.status === 'created' && this.isFull) return refused(step, OVER_QUOTA);
    try {
      if ('saves' in step) return await this.save(step);
      if (step.status === 'deleted') {
        await this.session.user.skills.delete(step.skill.id, { ifVersion: step.skill.version });
        this.isFull = false;
      }
      return step;
    } catch (error) {
      if (error instanceof FolderFault) return refused(step, ...error.faults);
      if (!(error instanceof SkillogError) || error.status >= 500 || [401, 429].includes(error.status)) throw error;
      if (error.code === 'quota_exceeded') {
        this.quotaAdvice = error.message;
        this.isFull = true;
      }
      return refused(step, faultOf(error, step, this.target));
    }
  }

  /** Each write requires the planned version, so it fails if someone else has saved since. */
  private async save(step: Save): Promise<Save> {
    const { skills, versions } = this.session.user;
    const { scope, workspaceId, maintainer } = this.target;
    const note = noteFor(this.operation, step.fileId, this.options.note ?? `From ${basename(step.path)}`);
    const { source: syncSource, allowSecrets } = this.options;
    let { skill } = step;
    const saved: number[] = [];
    for (const { content, labels } of step.saves) {
      const fields = { enabled: step.file.enabled, syncSource, note, allowSecrets };
      const contents = bytesToSend(step.file.folder, content, skill);
      skill = await (skill
        ? skills.update(
            skill.id,
            { ...patchBetween(skill, content), ...fields },
            { ifVersion: skill.version, contents },
          )
        : skills.create({ slug: step.slug, scope, workspaceId, maintainer, ...content, ...fields }, { contents }));
      saved.push(skill.version);
      if (isUnderRule(skill)) continue;
      for (const label of labels) await versions.setLabel(skill.id, label, skill.version, { ifVersion: skill.version });
    }
    if (skill && syncSource !== undefined && skill.syncSource !== syncSource) {
      skill = await skills.update(skill.id, { syncSource, note, allowSecrets }, { ifVersion: skill.version });
    }
    for (const [label, version] of step.labels) {
      if (skill) await versions.setLabel(skill.id, label, version, { ifVersion: skill.version });
    }
    return skill && isUnderRule(skill) ? this.updateReviews(step, skill, saved) : { ...step, skill, review: undefined };
  }

  /** `saved` holds the version that each of the step's saves made. */
  private async updateReviews(step: Save, skill: Skill, saved: number[]): Promise<Save> {
    // A refusal fails the step, since the review could still be approved.
    if (step.withdraws) await this.session.user.reviews.withdraw(step.withdraws, { note: this.options.note });
    // A service key learns that a new skill is under a rule only from the answer.
    const isUnplanned = step.status === 'created' && !step.review;
    const pending = isUnplanned ? unrequested(this.options.publish) : step.review;
    const warnings = [...step.warnings, ...(isUnplanned ? warnOfHeldLabels(step.file, step) : [])];
    const version = pending?.version ?? saved[proposedSave(step.file, step)] ?? skill.version;
    return {
      ...step,
      skill,
      warnings,
      review: pending && (await this.requestIfPlanned(skill, { ...pending, version })),
    };
  }

  private async requestIfPlanned(skill: Skill, pending: Pending & { version: number }): Promise<Pending> {
    if (pending.state !== 'planned') return pending;
    const { version } = pending;
    const { id } = await this.session.user.reviews.request(skill.id, { version, note: this.options.note });
    return { state: 'open', id, version };
  }
}

/** Each content once, without those that the skill has. The server checks any new `original`, so it needs that. */
function bytesToSend(
  folder: string | undefined,
  { files, original }: SkillContent,
  skill: Skill | undefined,
): Buffer[] {
  if (folder === undefined) return [];
  const isNew = original && !isDeepStrictEqual(original, skill?.original);
  const needed = [...(isNew ? [original] : []), ...filesNewIn({ files }, skill)];
  return Array.from(new Map(needed.map((it) => [it.sha256, it])).values(), (it) => bytesOf(folder, it));
}

function faultOf({ code, message }: SkillogError, step: Step, { maintainer }: Target): Diagnostic {
  if (code === 'quota_exceeded') return OVER_QUOTA;
  if (code === 'reserved_slug' && step.status === 'created') return reservedFault(step.file);
  if (code === 'slug_taken' && maintainer !== undefined) {
    return { code, message: "A global skill has this slug: a new one, or another team's that is not approved yet" };
  }
  const isRace = code === 'version_conflict' || code === 'slug_taken';
  return { code, message: isRace ? 'The skill changed on the server while this ran. Run the command again' : message };
}
