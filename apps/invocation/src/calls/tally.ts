import { Inject, Injectable } from '@nestjs/common';
import { DEFAULT_POLICY, RECOGNIZED_TYPES } from '#dlp';
import type { SkillRow } from '#domain';
import { Telemetry } from '#http';
import type { CallContext } from '../access/call-authorizer.js';
import type { MaskCounts } from '../masking/jobs.js';
import { OPTIONS, type InvocationOptions } from '../options.js';

/** The name of an org's own type could give the org away, so metrics name only these. */
const NAMED_TYPES = new Set([...Object.keys(DEFAULT_POLICY.types), ...RECOGNIZED_TYPES]);

/** Keeps account of the messages that were answered. It is never given a parameter. */
@Injectable()
export class Tally {
  private readonly invocations;
  private readonly masks;

  constructor(
    @Inject(OPTIONS) private readonly options: InvocationOptions,
    telemetry: Telemetry,
  ) {
    this.invocations = telemetry.counter('invocations', 'Skill calls and ordinary messages', ['kind']);
    this.masks = telemetry.counter('masks', 'Values masked', ['type']);
  }

  /** `skill` is undefined for an ordinary message. */
  noteMessage(ctx: CallContext, workspace: string, skill: SkillRow | undefined, masks: MaskCounts): void {
    this.invocations.inc({ kind: skill ? 'skill' : 'message' });
    this.noteMasks(masks);
    if (skill === undefined) return;
    this.options.logCall?.({
      time: new Date().toISOString(),
      org: ctx.org.id,
      user: ctx.caller.userId,
      workspace,
      skill: skill.slug,
      skillId: skill.id,
      version: skill.version,
      masks: [...masks.keys()],
      stale: ctx.stale,
    });
  }

  noteMasks(masks: MaskCounts): void {
    for (const [type, count] of masks) this.masks.inc({ type: NAMED_TYPES.has(type) ? type : 'other' }, count);
  }
}
