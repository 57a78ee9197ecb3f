import { Injectable } from '@nestjs/common';
import {
  type Invocation,
  type InvokeRequest,
  type MaskedText,
  type MaskRequest,
  refusalOf,
  type SkillInvocation,
} from '#api';
import { type CallInput, runCall } from '#call';
import { paramsOfToolInput, slugOfTool } from '#contract';
import type { Masker } from '#dlp';
import { CallableSkills, noSuchSkill, ReservedSlugs, scopeOf, type SkillRow } from '#domain';
import { parseSlash } from '#template';
import type { Visit } from '../entrance.js';
import { Masking } from './masking.js';
import { Tally } from './tally.js';

export interface Call {
  skill: SkillRow;
  args: CallInput['args'];
}

@Injectable()
export class Calls {
  constructor(
    private readonly reserved: ReservedSlugs,
    private readonly masking: Masking,
    private readonly tally: Tally,
  ) {}

  callableBy({ org, caller }: Visit, workspaceId: string): CallableSkills {
    return new CallableSkills(org, caller, workspaceId, this.reserved);
  }

  invoke(visit: Visit, workspaceId: string, request: InvokeRequest): Invocation {
    const call = callOf(this.callableBy(visit, workspaceId), request);
    if (call) return this.run(visit, workspaceId, call, request);
    return this.answer(visit, workspaceId, undefined, request, (masker) => passOn(request, masker));
  }

  /** The call's skill must have come from `callableBy`. */
  run(visit: Visit, workspaceId: string, call: Call, request: InvokeRequest): SkillInvocation {
    return this.answer(visit, workspaceId, call.skill, request, (masker) => compile(call, request, masker));
  }

  mask(visit: Visit, request: MaskRequest): MaskedText {
    const masker = this.masking.begin(visit, request.sealed);
    const { text, findings } = masker.find(request.text);
    const { masks, sealed } = this.masking.conclude(visit, masker, { sealed: request.sealed });
    this.tally.noteMasks(masks);
    const revealed = () => findings.map((found) => ({ ...found, value: request.text.slice(found.start, found.end) }));
    return { text, findings: request.reveal ? revealed() : findings, sealed, stale: visit.stale };
  }

  private answer<A extends object>(
    visit: Visit,
    workspaceId: string,
    skill: SkillRow | undefined,
    request: InvokeRequest,
    compose: (masker: Masker) => A,
  ) {
    const masker = this.masking.begin(visit, request.sealed);
    const answer = compose(masker);
    const { masks, sealed } = this.masking.conclude(visit, masker, request);
    this.tally.noteMessage(visit, workspaceId, skill, masks);
    return Object.assign(answer, { masks, sealed, stale: visit.stale });
  }
}

/** A message that names no callable skill is just a message, but a `skillCall` that names none is refused. */
export function callOf(skills: CallableSkills, { message, skillCall }: InvokeRequest): Call | undefined {
  if (skillCall) {
    const skill = skills.resolve(slugOfTool(skillCall.slug).toLowerCase(), skillCall.label?.toLowerCase());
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

function compile({ skill, args }: Call, { message, budgetTokens }: InvokeRequest, masker: Masker) {
  const { id, slug, version } = skill;
  const { maskedMessage, prompt, context, warnings } = runCall(skill, { message, args, budgetTokens }, masker);
  const called = { id, slug, version, scope: scopeOf(skill) };
  return { kind: 'skill' as const, message: message ?? null, maskedMessage, skill: called, prompt, context, warnings };
}

function passOn({ message }: InvokeRequest, masker: Masker) {
  if (message === undefined) {
    throw refusalOf('invalid_request', [{ path: 'message', message: 'is required, unless there is a skillCall' }]);
  }
  return { kind: 'message' as const, message, maskedMessage: masker.maskText(message), warnings: [] };
}
