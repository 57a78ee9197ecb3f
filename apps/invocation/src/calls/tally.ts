import { Inject, Injectable } from '@nestjs/common';
import type { Mask } from '#api';
import { DEFAULT_POLICY } from '#dlp';
import type { SkillRow } from '#domain';
import { Telemetry } from '#http';
import type { Visit } from '../entrance.js';
import { OPTIONS, type InvocationOptions } from '../options.js';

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
  noteMessage(visit: Visit, workspace: string, skill: SkillRow | undefined, masks: readonly Mask[]): void {
    this.invocations.inc({ kind: skill ? 'skill' : 'message' });
    this.noteMasks(masks);
    if (skill === undefined) return;
    this.options.logCall?.({
      time: new Date().toISOString(),
      org: visit.org.id,
      user: visit.caller.userId,
      workspace,
      skill: skill.slug,
      skillId: skill.id,
      version: skill.version,
      masks: [...new Set(masks.map(({ type }) => type))],
      stale: visit.stale,
    });
  }

  noteMasks(masks: readonly Mask[]): void {
    // The name of an org's own type could give the org away.
    for (const { type } of masks) this.masks.inc({ type: Object.hasOwn(DEFAULT_POLICY.types, type) ? type : 'other' });
  }
}
