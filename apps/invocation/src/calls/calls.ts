import { Injectable } from '@nestjs/common';
import { type Invocation, type InvokeRequest, refusalOf } from '#api';
import { type CallInput, runCall } from '#call';
import { Masker } from '#dlp';
import { CallableSkills, noSuchSkill, ReservedSlugs, scopeOf, type SkillRow } from '#domain';
import { Telemetry } from '#http';
import { parseSlash } from '#template';
import type { Visit } from '../entrance.js';
import { InvocationOptions } from '../options.js';

interface Call {
  skill: SkillRow;
  args: CallInput['args'];
}

@Injectable()
export class Calls {
  private readonly invocations;
  private readonly masks;

  constructor(
    private readonly reserved: ReservedSlugs,
    private readonly options: InvocationOptions,
    telemetry: Telemetry,
  ) {
    this.invocations = telemetry.counter('invocations', 'Skill calls and ordinary messages', ['kind']);
    this.masks = telemetry.counter('masks', 'Values masked', ['type']);
  }

  invoke(visit: Visit, workspaceId: string, request: InvokeRequest): Invocation {
    const { message, budgetTokens } = request;
    const call = callOf(new CallableSkills(visit.org, visit.caller, workspaceId, this.reserved), request);
    const masker = new Masker();
    if (call) {
      const { id, slug, version } = call.skill;
      const skill = { id, slug, version, scope: scopeOf(call.skill) };
      const result = runCall(call.skill, { message, args: call.args, budgetTokens }, masker);
      return { kind: 'skill', message: message ?? null, skill, ...result, ...this.conclude('skill', visit, masker) };
    }
    if (message === undefined) {
      throw refusalOf('invalid_request', [{ path: 'message', message: 'is required, unless there is a skillCall' }]);
    }
    const maskedMessage = masker.maskText(message);
    return { kind: 'message', message, maskedMessage, warnings: [], ...this.conclude('message', visit, masker) };
  }

  private conclude(kind: Invocation['kind'], { org, caller, stale }: Visit, { masks, originals }: Masker) {
    this.invocations.inc({ kind });
    for (const { type } of masks) this.masks.inc({ type });
    const owner = { org: org.id, userId: caller.userId };
    return { masks, sealed: masks.length === 0 ? null : this.options.sealer.seal(owner, originals), stale };
  }
}

/** A message that names no callable skill is just a message, but a `skillCall` that names none is refused. */
function callOf(skills: CallableSkills, { message, skillCall }: InvokeRequest): Call | undefined {
  if (skillCall) {
    const skill = skills.resolve(skillCall.slug.toLowerCase(), skillCall.label?.toLowerCase());
    if (skill === undefined) throw noSuchSkill();
    return { skill, args: { params: skillCall.params ?? {}, typed: true } };
  }
  const slash = parseSlash(message ?? '');
  const skill = slash && skills.resolve(slash.slug, slash.label);
  return skill ? { skill, args: { text: slash.text } } : undefined;
}
