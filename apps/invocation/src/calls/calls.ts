import { Injectable } from '@nestjs/common';
import type { InvokeRequest, MaskRequest } from '#api';
import type { CallInput } from '#call';
import { paramsOfToolInput, slugOfTool } from '#contract';
import { CallableSkills, noSuchSkill, ReservedSlugs, scopeOf, type SkillRow } from '#domain';
import { parseSlash } from '#template';
import type { Visit } from '../entrance.js';
import type { InvokeInput } from '../masking/jobs.js';
import { Masking } from '../masking/masking.js';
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

  /** Gives an `Invocation` as JSON. */
  invoke(visit: Visit, workspaceId: string, request: InvokeRequest): Promise<string> {
    return this.run(visit, workspaceId, callOf(this.callableBy(visit, workspaceId), request), request);
  }

  /** Gives an `Invocation` as JSON. The call's skill must have come from `callableBy`. */
  async run(visit: Visit, workspaceId: string, call: Call | undefined, request: InvokeRequest): Promise<string> {
    const input = { request, call: call && inputOf(call), stale: visit.stale };
    const { json, counts } = await this.masking.run(visit, 'invoke', input, request.sealed);
    this.tally.noteMessage(visit, workspaceId, call?.skill, counts);
    return json;
  }

  /** Gives a `MaskedText` as JSON. */
  async mask(visit: Visit, request: MaskRequest): Promise<string> {
    const { json, counts } = await this.masking.run(visit, 'mask', { request, stale: visit.stale }, request.sealed);
    this.tally.noteMasks(counts);
    return json;
  }
}

/** A message that names no callable skill is just a message, but a `skillCall` that names none is refused. */
function callOf(skills: CallableSkills, { message, skillCall }: InvokeRequest): Call | undefined {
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

function inputOf({ skill, args }: Call): InvokeInput['call'] {
  const { id, slug, version, content } = skill;
  return { skill: { slug, content }, shown: { id, slug, version, scope: scopeOf(skill) }, args };
}
