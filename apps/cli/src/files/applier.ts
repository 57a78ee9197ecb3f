import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { SkillContent } from '#api';
import { type Skill, SkillogError } from '#client';
import { filesNewIn, patchBetween } from '#domain';
import { type Diagnostic, reservedFault } from '#formats';
import type { Session } from '../session/session.js';
import type { SyncOptions } from './options.js';
import { noteFor, type Operation } from './provenance.js';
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
export async function dryRunApplier({ client }: Session): Promise<Applier> {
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
    private readonly options: Pick<SyncOptions, 'note' | 'allowSecrets' | 'source'>,
  ) {}

  /** A refusal fails only this step. A server error, a bad key or a rate limit stops the run. */
  async apply(step: Step): Promise<Step> {
    if (step.status === 'created' && this.isFull) return refused(step, OVER_QUOTA);
    try {
      if ('saves' in step) return { ...step, skill: await this.save(step) };
      if (step.status === 'deleted') {
        await this.session.client.skills.delete(step.skill.id, { ifVersion: step.skill.version });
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
      return refused(step, faultOf(error, step));
    }
  }

  /** Each write requires the planned version, so it fails if someone else has saved since. */
  private async save(step: Save): Promise<Skill | undefined> {
    const { skills, versions } = this.session.client;
    const { scope, workspaceId } = this.target;
    const note = noteFor(this.operation, step.fileId, this.options.note ?? `From ${basename(step.path)}`);
    const { source: syncSource, allowSecrets } = this.options;
    let { skill } = step;
    for (const { content, labels } of step.saves) {
      const fields = { enabled: step.file.enabled, syncSource, note, allowSecrets };
      const contents = bytesToSend(step.file.folder, content, skill);
      skill = await (skill
        ? skills.update(
            skill.id,
            { ...patchBetween(skill, content), ...fields },
            { ifVersion: skill.version, contents },
          )
        : skills.create({ slug: step.slug, scope, workspaceId, ...content, ...fields }, { contents }));
      for (const label of labels) await versions.setLabel(skill.id, label, skill.version, { ifVersion: skill.version });
    }
    if (skill && syncSource !== undefined && skill.syncSource !== syncSource) {
      skill = await skills.update(skill.id, { syncSource, note, allowSecrets }, { ifVersion: skill.version });
    }
    for (const [label, version] of step.labels) {
      if (skill) await versions.setLabel(skill.id, label, version, { ifVersion: skill.version });
    }
    return skill;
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

function faultOf({ code, message }: SkillogError, step: Step): Diagnostic {
  if (code === 'quota_exceeded') return OVER_QUOTA;
  if (code === 'reserved_slug' && step.status === 'created') return reservedFault(step.file);
  const isRace = code === 'version_conflict' || code === 'slug_taken';
  return { code, message: isRace ? 'The skill changed on the server while this ran. Run the command again' : message };
}
