import { appendFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { DEFAULT_POLICY, RECOGNIZED_TYPES } from '#dlp';
import type { SkillRow } from '#domain';
import { Output, Settings } from '#server';
import { Telemetry } from '#telemetry';
import type { CallContext } from '../access/call-authorizer.js';
import type { MaskCounts } from '../masking/jobs.js';

/** The name of an org's own type could give the org away, so metrics name only these. */
const NAMED_TYPES = new Set([...Object.keys(DEFAULT_POLICY.types), ...RECOGNIZED_TYPES]);

/** Keeps account of the messages that were answered. It is never given a parameter. */
@Injectable()
export class CallRecorder {
  private readonly invocations;
  private readonly masks;

  constructor(
    private readonly settings: Settings,
    private readonly output: Output,
    telemetry: Telemetry,
  ) {
    this.invocations = telemetry.counter('invocations', 'Skill calls and ordinary messages', ['kind']);
    this.masks = telemetry.counter('masks', 'Values masked', ['type']);
  }

  /** `skill` is undefined for an ordinary message. */
  noteMessage(ctx: CallContext, workspace: string, skill: SkillRow | undefined, masks: MaskCounts): void {
    this.invocations.inc({ kind: skill ? 'skill' : 'message' });
    this.noteMasks(masks);
    const { callLog } = this.settings;
    if (skill === undefined || callLog === undefined) return;
    const line = JSON.stringify({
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
    if (callLog.file === undefined) this.output.stdout.write(`${line}\n`);
    else appendLine(callLog.file, line);
  }

  noteMasks(masks: MaskCounts): void {
    for (const [type, count] of masks) this.masks.inc({ type: NAMED_TYPES.has(type) ? type : 'other' }, count);
  }
}

/**
 * Opens the file for each line, so that it can be rotated by renaming. A call whose line cannot be
 * written is refused.
 */
function appendLine(file: string, line: string): void {
  try {
    appendFileSync(file, `${line}\n`, { mode: 0o600 });
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    throw new Refusal('unavailable', `The server cannot write its --call-log (${code}). Is the disk full?`);
  }
}
