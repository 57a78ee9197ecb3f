import { type Static, Type } from '@sinclair/typebox';
import { described, JsonObject, nullable, oneOf, optional, PageQuery, Version, withRule } from './fields.js';
import { Continuation } from './dlp.js';
import { Warning } from './refusal.js';
import { SCOPES, SkillDraft, SkillFilter } from './skill.js';

/** How many JSON-RPC messages one MCP request may hold. */
export const MAX_MCP_BATCH = 10;

export const McpQuery = Type.Object({
  tools: optional(withRule(Type.Boolean(), 'one of true, false'), 'Adds two tools, to search skills and to call one'),
  org: optional(Type.String(), 'Whose identity provider a 401 leads to, if the server has several'),
});
export type McpQuery = Static<typeof McpQuery>;

export const InvokeRequest = Type.Object({
  message: Type.Optional(Type.String({ description: 'The message as typed', examples: ['/translate Ciao mondo'] })),
  skillCall: Type.Optional(
    Type.Object(
      {
        slug: Type.String(),
        params: Type.Optional(JsonObject),
        label: Type.Optional(Type.String()),
        version: Type.Optional(Type.Integer({ minimum: 1, description: 'The latest version, or a labelled one' })),
        fromText: Type.Optional(
          Type.Boolean({ description: 'The values were typed as text, so even a strict skill converts them' }),
        ),
      },
      { additionalProperties: false, description: 'A call that the client has parsed. It wins over `message`' },
    ),
  ),
  budgetTokens: Type.Optional(Type.Integer({ minimum: 0, description: 'A larger context entry is refused' })),
  ...Continuation.properties,
});
export type InvokeRequest = Static<typeof InvokeRequest>;

export const ContextEntry = Type.Object({
  role: Type.Literal('user'),
  label: Type.String(),
  content: Type.String(),
  tokens: Type.Integer(),
});
export type ContextEntry = Static<typeof ContextEntry>;

export const Mask = Type.Object({
  mask: Type.String(),
  type: Type.String(),
  value: Type.Optional(Type.String({ description: 'With `reveal`' })),
});
export type Mask = Static<typeof Mask>;

const everyInvocation = {
  masks: Type.Array(Mask),
  sealed: nullable(Type.String()),
  warnings: Type.Array(Warning),
  stale: Type.Boolean(),
};

export const SkillInvocation = Type.Object({
  kind: Type.Literal('skill'),
  message: nullable(Type.String()),
  maskedMessage: nullable(Type.String()),
  skill: Type.Object({ id: Type.String(), slug: Type.String(), version: Type.Integer(), scope: oneOf(SCOPES) }),
  prompt: Type.String(),
  context: ContextEntry,
  ...everyInvocation,
});
export type SkillInvocation = Static<typeof SkillInvocation>;

export const PlainMessage = Type.Object({
  kind: Type.Literal('message'),
  message: Type.String(),
  maskedMessage: Type.String(),
  ...everyInvocation,
});
export type PlainMessage = Static<typeof PlainMessage>;

export const Invocation = Type.Union([SkillInvocation, PlainMessage]);
export type Invocation = Static<typeof Invocation>;

export const ChatMessage = Type.Object(
  { role: oneOf(['user', 'assistant']), content: Type.String() },
  { additionalProperties: false },
);
export type ChatMessage = Static<typeof ChatMessage>;

export const StagesRequest = Type.Object({
  history: Type.Array(ChatMessage, { description: 'The earlier messages, as the chat gateway would be sent them' }),
  message: Type.String({ description: "The user's new message, as typed" }),
});
export type StagesRequest = Static<typeof StagesRequest>;

export const Stages = Type.Object({
  invocation: described(Invocation, 'The new message, with the masks that it has in this conversation'),
  messages: Type.Array(ChatMessage, { description: 'What the LLM would get: the history, and then the new message' }),
  masks: Type.Array(Mask, { description: 'The masks of the whole conversation' }),
});
export type Stages = Static<typeof Stages>;

/** What a skill is tried with. */
export const Trial = Type.Object({
  params: optional(JsonObject),
  text: optional(Type.String(), 'What follows the slug in a slash command. It takes the place of `params`'),
  showGaps: optional(Type.Boolean(), 'A required parameter that `params` lacks is shown as `‹name›`, and is no fault'),
});
export type Trial = Static<typeof Trial>;

export const TestRequest = Type.Object({
  ...Trial.properties,
  version: optional(Version, 'Default: the current one'),
});
export type TestRequest = Static<typeof TestRequest>;

export const PreviewRequest = Type.Object({
  ...Trial.properties,
  skill: described(SkillDraft, 'A skill as it would be sent to create; only `template` is required'),
});
export type PreviewRequest = Static<typeof PreviewRequest>;

export const Preview = Type.Object({ prompt: Type.String(), context: ContextEntry, warnings: Type.Array(Warning) });
export type Preview = Static<typeof Preview>;

export const PaletteQuery = Type.Object({
  ...PageQuery.properties,
  q: optional(
    Type.String(),
    'Words to find in the slug, name, description and tags. Slugs that start with `q` come first',
  ),
  tag: SkillFilter.properties.tag,
});
export type PaletteQuery = Static<typeof PaletteQuery>;

export const PaletteItem = Type.Object({
  id: Type.String(),
  slug: Type.String(),
  version: Type.Integer({ description: 'The version that a call gets' }),
  name: Type.String(),
  description: Type.String(),
  tags: Type.Array(Type.String()),
  scope: oneOf(SCOPES),
  inputSchema: JsonObject,
  defaultParams: JsonObject,
  deprecated: optional(
    Type.String(),
    'The message that callers get as a warning. It is for people, and not for an LLM',
  ),
});
export type PaletteItem = Static<typeof PaletteItem>;
