import { Injectable } from '@nestjs/common';
import {
  invalidRequest,
  type InvokeRequest,
  type MaskRequest,
  type Page,
  type PaletteQuery,
  Refusal,
  type SkillInvocation,
  type Warning,
} from '#api';
import { calledSkillOf, type CallInput } from '#call';
import { paramsOfToolInput, slugOfTool } from '#contract';
import { CallableSkills, noSuchSkill, ReservedSlugs, scopeOf, type SkillRow } from '#domain';
import { limitOf } from '#http';
import { Query, SkillIndex } from '#search';
import { parseSlash, slugOfName } from '#template';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import type { InvokeInput } from '../masking/jobs.js';
import { Masking } from '../masking/masking.js';
import { CallRecorder } from './call-recorder.js';
import { deprecationWarnings } from './deprecation.js';
import { listBounds } from './listing.js';
import { UsageReporter } from './usage-reporter.js';

export interface Call {
  skill: SkillRow;
  args: CallInput['args'];
}

interface SearchOptions {
  /** Leaves a skill out if it returns false. It is given the version that a call gets. */
  keep?: (skill: SkillRow) => boolean;
  /** Puts every slug that starts with `q` first, as a palette does while a slug is typed. */
  completesSlug?: boolean;
}

@Injectable()
export class Calls {
  constructor(
    private readonly reserved: ReservedSlugs,
    private readonly masking: Masking,
    private readonly recorder: CallRecorder,
    private readonly usage: UsageReporter,
    private readonly authorizer: CallAuthorizer,
  ) {}

  callableBy({ org, caller }: CallContext, workspaceId: string): CallableSkills {
    return new CallableSkills(org, caller, workspaceId, this.reserved);
  }

  /**
   * One page of the skills that the caller can call and that match, best first, each at the version
   * that a call gets. The page is whole unless the query has a `limit`.
   */
  async search(
    ctx: CallContext,
    workspaceId: string,
    request: PaletteQuery,
    { keep = () => true, completesSlug }: SearchOptions = {},
  ): Promise<Page<SkillRow>> {
    const query = new Query({ q: request.q?.replace(/^\//, ''), tag: request.tag });
    const index = SkillIndex.ofCalled(ctx.org);
    await index.prepare(query);
    const current = this.authorizer.reauthorize(ctx);
    if (!current) throw new Refusal('unauthenticated', 'The key or login lost its access during the search.');
    const skills = this.callableBy(current, workspaceId);
    const select = (id: string) => {
      const skill = skills.withId(id);
      return skill && keep(skill) ? skill : undefined;
    };
    const bounds = listBounds(limitOf(request, Infinity));
    return index.page(query, { cursor: request.cursor, select, completesSlug, ...bounds });
  }

  /** Gives an `Invocation` as JSON. */
  invoke(ctx: CallContext, workspaceId: string, request: InvokeRequest): Promise<string> {
    const skills = this.callableBy(ctx, workspaceId);
    const call = callOf(skills, request);
    return this.run(ctx, workspaceId, call, request, call ? undefined : labelWarnings(skills, request.message ?? ''));
  }

  /** Gives an `Invocation` as JSON. The call's skill must have come from `callableBy`. */
  async run(
    ctx: CallContext,
    workspaceId: string,
    call: Call | undefined,
    request: InvokeRequest,
    warnings: Warning[] = call ? deprecationWarnings(call.skill) : [],
  ): Promise<string> {
    const input = { request, call: call && inputOf(call), warnings, stale: ctx.stale };
    const { json, counts } = await this.masking.run(ctx, 'invoke', input, request.sealed);
    this.recorder.recordMessage(ctx, workspaceId, call?.skill, counts);
    if (call) this.usage.count(ctx, workspaceId, call.skill);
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
export function labelWarnings(skills: CallableSkills, message: string): Warning[] {
  const slash = parseSlash(message);
  if (slash?.label === undefined || !skills.resolve(slash.slug)) return [];
  const warning = `/${slash.slug} has no such label, so this is an ordinary message`;
  return [{ code: 'unknown_label', message: warning, path: 'message' }];
}

/** What an answer says of the skill that was called. */
export function shownOf(skill: SkillRow): SkillInvocation['skill'] {
  const { id, slug, version } = skill;
  return { id, slug, version, scope: scopeOf(skill) };
}

function inputOf({ skill, args }: Call): InvokeInput['call'] {
  return { skill: calledSkillOf(skill), shown: shownOf(skill), args };
}
