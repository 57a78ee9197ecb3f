import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { type Static, Type } from '@sinclair/typebox';
import { invalidRequest, type JsonObject, Refusal, type SkillInvocation } from '#api';
import { isForPeopleOnly } from '#call';
import { toolsOf } from '#contract';
import type { SkillRow } from '#domain';
import { takePage } from '#http';
import type { CallContext } from '../access/call-authorizer.js';
import { bodyCheck } from '../body-check.js';
import type { Calls } from '../calls/calls.js';
import { bytesOf, listingOf } from '../calls/listing.js';
import { metaOf, resolveName } from './prompts.js';

/** A search's answer enters an LLM's context, so it is kept short. */
const FOUND = { limit: 20, maxBytes: 32 * 1024, bytesOf };

const SearchInput = Type.Object({
  q: Type.Optional(Type.String({ description: 'A few keywords, in any order. A skill must match all of them' })),
  tag: Type.Optional(Type.String({ description: 'A tag that a skill must have, or several with commas between them' })),
});

const CallInput = Type.Object({
  slug: Type.String({ description: 'As search_skills gives it' }),
  params: Type.Optional(
    Type.Object(
      {},
      { additionalProperties: true, description: "The skill's parameters, as its inputSchema describes them" },
    ),
  ),
});

const annotations = { readOnlyHint: true, openWorldHint: false };

export const TOOLS: Tool[] = [
  {
    name: 'search_skills',
    title: 'Search skills',
    description:
      "Searches your organization's skills, which are reusable instructions for tasks. " +
      'Gives the best matches, each with the slug and the inputSchema that call_skill needs.',
    inputSchema: { ...SearchInput, additionalProperties: false },
    annotations,
  },
  {
    name: 'call_skill',
    title: 'Call a skill',
    description: 'Gives the instructions of a skill that search_skills found, filled in with your parameters.',
    inputSchema: { ...CallInput, additionalProperties: false },
    annotations,
  },
];

const [searchInputOf, callInputOf] = [bodyCheck(SearchInput), bodyCheck(CallInput)];

/** One caller's skills in one workspace, behind two tools. Neither reaches a skill that is for people only. */
export class Tools {
  constructor(
    private readonly calls: Calls,
    private readonly ctx: CallContext,
    private readonly workspaceId: string,
  ) {}

  /** A refusal becomes a result, because a client shows only results to its LLM. */
  async call(name: string, input: JsonObject = {}): Promise<CallToolResult> {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw invalidRequest('name', 'must be search_skills or call_skill');
    try {
      // A parameter that is put beside `params` must not be dropped in silence.
      const fields = Object.keys(tool.inputSchema.properties ?? {});
      if (Object.keys(input).some((key) => !fields.includes(key))) {
        throw invalidRequest('', `${name} takes only ${fields.join(' and ')}.`);
      }
      return await (name === 'search_skills' ? this.search(searchInputOf(input)) : this.callSkill(callInputOf(input)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...textResult(error.message), isError: true, _meta: { code: error.code, ...error.extensions } };
    }
  }

  private async search({ q, tag }: Static<typeof SearchInput>): Promise<CallToolResult> {
    const keep = ({ content }: SkillRow) => !isForPeopleOnly(content);
    const { items, next } = await this.calls.search(
      this.ctx,
      this.workspaceId,
      { q, tag, limit: FOUND.limit },
      { keep },
    );
    const { taken, hasMore } = takePage(items, FOUND);
    const skills = taken.map((skill) => {
      const { name, description, tags = [] } = skill.content;
      const [tool] = toolsOf([listingOf(this.ctx.org, skill)], 'gemini');
      return { slug: skill.slug, name, description, tags, inputSchema: tool?.parametersJsonSchema };
    });
    let advice: string | undefined;
    if (skills.length === 0) advice = 'No skill matches. Try fewer or other words.';
    else if (hasMore || next !== null) advice = 'More skills match. Add a word or a tag to find them.';
    const found = { skills, ...(advice && { advice }) };
    return { ...textResult(JSON.stringify(found)), structuredContent: found, _meta: { stale: this.ctx.stale } };
  }

  private async callSkill({ slug, params = {} }: Static<typeof CallInput>): Promise<CallToolResult> {
    const skills = this.calls.callableBy(this.ctx, this.workspaceId);
    const skill = resolveName(skills, slug);
    // The flag of the version that is called by default holds for the labelled ones too.
    if (!skill || [skill, skills.resolve(skill.slug)].some((it) => it && isForPeopleOnly(it.content))) {
      throw new Refusal('not_found', 'There is no such skill that you may call. Find one with search_skills.');
    }
    const json = await this.calls.run(this.ctx, this.workspaceId, { skill, args: { params, typed: true } }, {});
    const answer = JSON.parse(json) as SkillInvocation;
    return { ...textResult(answer.context.content), _meta: metaOf(answer) };
  }
}

const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });
