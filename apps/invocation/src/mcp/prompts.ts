import { hash } from 'node:crypto';
import type { CompleteResult, GetPromptResult, ListPromptsResult, Prompt } from '@modelcontextprotocol/server';
import type { SkillInvocation } from '#api';
import { type OfferedSkill, type TextArgument, textArgumentsOf } from '#contract';
import { type CallableSkills, noSuchSkill, scopeOf, type SkillRow } from '#domain';
import { PAGE_BYTES, pageOf } from '#http';
import { slugOfName } from '#template';
import type { Calls } from '../calls/calls.js';
import { deprecationWarnings } from '../calls/deprecation.js';
import { listBounds, listingOf } from '../calls/listing.js';
import type { CallContext } from '../access/call-authorizer.js';

const PAGE_SIZE = 500;
/** MCP allows this many values in one completion. */
const MAX_COMPLETIONS = 100;

/**
 * One caller's skills in one workspace, as MCP prompts. The constructor refuses a workspace that
 * the caller cannot see.
 */
export class Prompts {
  readonly skills: CallableSkills;

  constructor(
    private readonly calls: Calls,
    private readonly ctx: CallContext,
    private readonly workspaceId: string,
  ) {
    this.skills = calls.callableBy(ctx, workspaceId);
  }

  list(cursor: string | undefined): ListPromptsResult {
    const { items, next } = pageOf(this.skills.all(), { cursor }, ({ slug }) => slug, {
      ...listBounds(PAGE_SIZE),
      maxBytes: PAGE_BYTES,
    });
    const prompts = items.map((skill) => promptOf(skill, listingOf(this.ctx.org, skill)));
    return { prompts, ...(next !== null && { nextCursor: next }) };
  }

  /** A hash of the list, which is the same on every instance and changes whenever the list does. */
  fingerprint(): string {
    const entries = this.skills.all().map((skill) => {
      const { shownDefaults } = listingOf(this.ctx.org, skill);
      return JSON.stringify([skill.id, skill.version, scopeOf(skill), skill.deprecated, ...shownDefaults.keys()]);
    });
    return hash('sha256', entries.sort().join(), 'base64url');
  }

  async get(name: string, given: Record<string, string> = {}): Promise<GetPromptResult> {
    const skill = this.resolve(name);
    // Clients send the blank fields of their forms too, so a blank optional one counts as absent.
    const optional = new Set(textArgumentsOf(skill.content).flatMap((each) => (each.required ? [] : each.name)));
    const params = Object.fromEntries(Object.entries(given).filter(([key, text]) => text !== '' || !optional.has(key)));
    const json = await this.calls.run(this.ctx, this.workspaceId, { skill, args: { params, typed: false } }, {});
    const answer = JSON.parse(json) as SkillInvocation;
    return {
      description: skill.content.description,
      messages: [{ role: 'user', content: { type: 'text', text: answer.context.content } }],
      _meta: metaOf(answer),
    };
  }

  complete(name: string, argument: { name: string; value: string }): CompleteResult {
    const { choices = [] } = textArgumentsOf(this.resolve(name).content).find((it) => it.name === argument.name) ?? {};
    const typed = argument.value.toLowerCase();
    const found = choices.filter((choice) => choice.toLowerCase().startsWith(typed));
    const values = found.slice(0, MAX_COMPLETIONS);
    return { completion: { values, total: found.length, hasMore: found.length > values.length } };
  }

  private resolve(name: string): SkillRow {
    const skill = resolveName(this.skills, name);
    if (skill === undefined) throw noSuchSkill();
    return skill;
  }
}

/** Finds the skill that `slug` or `slug@label` calls. */
export function resolveName(skills: CallableSkills, name: string): SkillRow | undefined {
  const [, slug = '', label] = /^([^@]*)(?:@(.*))?$/s.exec(name.toLowerCase()) ?? [];
  return skills.resolve(slugOfName(slug), label);
}

/** What a call answers besides its text. */
export function metaOf({ sealed, masks, warnings, stale, skill }: SkillInvocation) {
  return { sealed, masks, warnings, stale, skill };
}

/** What `_meta` says of a deprecated skill that is listed or read, and not called. */
export const deprecationMetaOf = (skill: SkillRow) =>
  skill.deprecated === undefined ? undefined : { warnings: deprecationWarnings(skill) };

function promptOf(skill: SkillRow, { shownDefaults }: OfferedSkill): Prompt {
  const { id, slug, version, content } = skill;
  const describe = ({ name, description }: TextArgument) =>
    [description, shownDefaults.has(name) && `(default: ${JSON.stringify(shownDefaults.get(name))})`]
      .filter(Boolean)
      .join(' ') || undefined;
  return {
    name: slug,
    title: content.name,
    description: content.description,
    arguments: textArgumentsOf(content).map((it) => ({
      name: it.name,
      description: describe(it),
      required: it.required,
    })),
    _meta: { skill: { id, slug, version, scope: scopeOf(skill) }, ...deprecationMetaOf(skill) },
  };
}
