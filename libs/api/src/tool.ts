import { type Static, Type } from '@sinclair/typebox';
import { choice, JsonObject, optional, Page, PageQuery, withRule } from './fields.js';
import { Warning } from './refusal.js';
import { SkillFilter } from './skill.js';

export const TOOL_FORMATS = ['anthropic', 'openai', 'gemini'] as const;
export type ToolFormat = (typeof TOOL_FORMATS)[number];

const NameList = Type.String({ pattern: String.raw`^(?:[\w-]{1,64}(?:,[\w-]{1,64})*)?$` });

export const ToolsQuery = Type.Object({
  ...PageQuery.properties,
  format: optional(choice(TOOL_FORMATS), 'Default anthropic'),
  slugs: optional(
    withRule(NameList, 'slugs with commas between them'),
    'Only the skills with these slugs or tool names, as in `translate,summarize`',
  ),
  q: optional(Type.String(), 'Words to find in the slug, name, description and tags. The best match comes first'),
  tag: SkillFilter.properties.tag,
});
export type ToolsQuery = Static<typeof ToolsQuery>;

const named = {
  name: Type.String({ description: 'A `skillCall` takes it as its `slug`' }),
  description: Type.String(),
};
const strict = Type.Optional(Type.Literal(true));

export const AnthropicTool = Type.Object({ ...named, input_schema: JsonObject, strict });
export type AnthropicTool = Static<typeof AnthropicTool>;

export const OpenAiTool = Type.Object({
  type: Type.Literal('function'),
  function: Type.Object({ ...named, parameters: JsonObject, strict }),
});
export type OpenAiTool = Static<typeof OpenAiTool>;

export const GeminiTool = Type.Object({ ...named, parametersJsonSchema: JsonObject });
export type GeminiTool = Static<typeof GeminiTool>;

export interface Tools {
  anthropic: AnthropicTool;
  openai: OpenAiTool;
  gemini: GeminiTool;
}

export const Tool = Type.Union([AnthropicTool, OpenAiTool, GeminiTool]);
export type Tool = Tools[ToolFormat];

export const ToolPage = Type.Object({ ...Page(Tool).properties, warnings: Type.Array(Warning) });
export interface ToolPage<T = Tool> extends Page<T> {
  warnings: Warning[];
}
