import { Injectable } from '@nestjs/common';
import { invalidRequest, type InvokeRequest, type MaskRequest, type Warning } from '#api';
import type { CallInput } from '#call';
import { paramsOfToolInput, slugOfTool } from '#contract';
import { CallableSkills, noSuchSkill, ReservedSlugs, scopeOf, type SkillRow } from '#domain';
import { parseSlash, slugOfName } from '#template';
import type { CallContext } from '../access/call-authorizer.js';
import type { InvokeInput } from '../masking/jobs.js';
import { Masking } from '../masking/masking.js';
import { CallRecorder } from './call-recorder.js';

export interface Call {
  skill: SkillRow;
  args: CallInput['args'];
}

@Injectable()
export class Calls {
  constructor(
    private readonly reserved: ReservedSlugs,
    private readonly masking: Masking,
    private readonly recorder: CallRecorder,
  ) {}

  callableBy({ org, caller }: CallContext, workspaceId: string): CallableSkills {
    return new CallableSkills(org, caller, workspaceId, this.reserved);
  }

  /** Gives an `Invocation` as JSON. */
  invoke(ctx: CallContext, workspaceId: string, request: InvokeRequest): Promise<string> {
    const skills = this.callableBy(ctx, workspaceId);
    const call = callOf(skills, request);
    return this.run(ctx, workspaceId, call, request, call ? [] : labelWarnings(skills, request.message ?? ''));
  }

  /** Gives an `Invocation` as JSON. The call's skill must have come from `callableBy`. */
  async run(
    ctx: CallContext,
    workspaceId: string,
    call: Call | undefined,
    request: InvokeRequest,
    warnings: Warning[] = [],
  ): Promise<string> {
    const input = { request, call: call && inputOf(call), warnings, stale: ctx.stale };
    const { json, counts } = await this.masking.run(ctx, 'invoke', input, request.sealed);
    this.recorder.recordMessage(ctx, workspaceId, call?.skill, counts);
    return json;
  }

  /** Gives a `MaskedText` as JSON. */
  async mask(ctx: CallContext, request: MaskRequest): Promise<string> {
    const { json, counts } = await this.masking.run(ctx, 'mask', { request, stale: ctx.stale }, request.sealed);
    this.recorder.recordMasks(counts);
    return json;
  }
}

/**
 * A message that names no callable skill is just a message, but a `skillCall` that names none is
 * refused.
 */
function callOf(skills: CallableSkills, request: InvokeRequest): Call | undefined {
  const { message, skillCall } = request;
  if (skillCall) {
    const stray = ['label', 'version'].find((field) => field in request);
    if (stray) throw invalidRequest(stray, 'belongs inside skillCall');
    const { version } = skillCall;
    const [slug, label] = [slugOfName(slugOfTool(skillCall.slug)), skillCall.label?.toLowerCase()];
    const skill = version === undefined ? skills.resolve(slug, label) : skills.requireVersion(slug, version, label);
    if (skill === undefined) throw noSuchSkill();
    return {
      skill,
      args: { params: paramsOfToolInput(skill.content, skillCall.params ?? {}), typed: skillCall.fromText !== true },
    };
  }
  const slash = parseSlash(message ?? '');
  const skill = slash && skills.resolve(slash.slug, slash.label);
  return skill ? { skill, args: { text: slash.text } } : undefined;
}

/**
 * Warns if a message is no call only because its label is unknown. The warning does not quote the
 * label, which is the user's unmasked text.
 */
function labelWarnings(skills: CallableSkills, message: string): Warning[] {
  const slash = parseSlash(message);
  if (slash?.label === undefined || !skills.resolve(slash.slug)) return [];
  const warning = `/${slash.slug} has no such label, so this is an ordinary message`;
  return [{ code: 'unknown_label', message: warning, path: 'message' }];
}

function inputOf({ skill, args }: Call): InvokeInput['call'] {
  const { id, slug, version, content } = skill;
  return { skill: { slug, content }, shown: { id, slug, version, scope: scopeOf(skill) }, args };
}
