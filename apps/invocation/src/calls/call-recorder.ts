import { appendFileSync } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#api';
import { DEFAULT_POLICY, RECOGNIZED_TYPES } from '#dlp';
import type { SkillRow } from '#domain';
import { Output, Settings } from '#server';
import { Telemetry } from '#telemetry';
import type { CallContext } from '../access/call-authorizer.js';
import type { MaskCounts } from '../masking/jobs.js';

/** Metrics name only the built-in types, since a custom type's name could identify its org. */
const NAMED_TYPES = new Set([...Object.keys(DEFAULT_POLICY.types), ...RECOGNIZED_TYPES]);

/** Counts answered messages in the metrics, and writes the call log. It sees no parameter. */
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
  recordMessage(ctx: CallContext, workspace: string, skill: SkillRow | undefined, masks: MaskCounts): void {
    this.invocations.inc({ kind: skill ? 'skill' : 'message' });
    this.recordMasks(masks);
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

  recordMasks(masks: MaskCounts): void {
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
