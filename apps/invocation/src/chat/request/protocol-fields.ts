import { isList, isObject } from '#contract';
import { isText } from '../exact-json.js';

/**
 * How a string or a number of a chat request is treated. An object or a list in its place is
 * `data`.
 *
 * - `data` is scanned with the keys above it as context. So is everything that this file does not
 *   list.
 * - `text` is scanned without context, and `json` as the JSON that it holds.
 * - `keep` is passed on unscanned.
 * - `identifier` is kept if it reads as a name in code, such as `max_results`, and is `text`
 *   otherwise.
 * - `participant` is masked without brackets, which servers do not allow there.
 * - `userId` becomes a keyed hash if it holds a value.
 * - `media` is a URL or base64 of an image, audio or video. `file` is the same for a file that may
 *   be text.
 */
export type Treatment = 'data' | 'text' | 'json' | 'keep' | 'identifier' | 'participant' | 'userId' | 'media' | 'file';

/** The rules for an object's fields. Their names are the protocol's, so they are never masked. */
export interface ObjectField {
  fields: Record<string, Field>;
  /** The rule for fields that are not listed. By default their names and values are `data`. */
  others?: { name: Treatment; value: Field };
}

/** The rule for a field. `[rule]` applies to each item of a list, and a function picks by value. */
export type Field = Treatment | ObjectField | [Field] | ((value: unknown) => Field);

const all = (names: string, field: Field): Record<string, Field> =>
  Object.fromEntries(names.split(' ').map((name) => [name, field]));
const kept = (names: string) => all(names, 'keep');
const object = (fields: Record<string, Field>): ObjectField => ({ fields });
const oneOrMany =
  (field: Field): Field =>
  (value) =>
    isList(value) ? [field] : field;
const textOr =
  (ifText: Field, otherwise: Field): Field =>
  (value) =>
    isText(value) ? ifText : otherwise;

/** Picks by the object's `type`. An object of any other type is the user's own data. */
function byType(types: Record<string, Record<string, Field>>, common: Record<string, Field> = {}): Field {
  const objects = new Map(
    Object.entries(types).map(([type, own]) => [type, object({ type: 'keep', ...common, ...own })]),
  );
  return (value) => (isObject(value) && isText(value.type) ? objects.get(value.type) : undefined) ?? 'data';
}

/** A JSON Schema. A property's name is context for its examples, but not for its description. */
const schema: Field = () => SCHEMA;
const SCHEMA = object({
  type: oneOrMany('keep'),
  ...kept('minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems'),
  ...all('title description pattern format $schema $id $comment', 'text'),
  $ref: 'identifier',
  ...all('enum const default example examples', 'data'),
  ...all('items prefixItems contains additionalProperties not if then else allOf anyOf oneOf', oneOrMany(schema)),
  ...all('properties patternProperties $defs definitions', {
    fields: {},
    others: { name: 'identifier', value: schema },
  }),
  required: ['identifier'],
});

const CACHE_CONTROL = object(kept('type ttl'));
const DEFINITION = {
  ...kept('name strict'),
  description: 'text',
  ...all('parameters input_schema schema', schema),
} as const;
const TOOL = object({
  ...DEFINITION,
  ...all('function custom', object(DEFINITION)),
  type: 'keep',
  cache_control: CACHE_CONTROL,
});
const TOOL_CHOICE = object({ ...TOOL.fields, allowed_tools: object({ mode: 'keep', tools: [TOOL] }) });

/** Gemini signs its reasoning in these, and refuses a tool call that returns without them. */
const THOUGHT_SIGNATURES = {
  thought_signature: 'keep',
  extra_content: object({ google: object(kept('thought_signature')) }),
  provider_specific_fields: object(all('thought_signature thought_signatures', oneOrMany('keep'))),
} as const;
const FUNCTION_CALL = object({ name: 'keep', arguments: 'json', input: 'text' });
const TOOL_CALL = object({ ...kept('id type index'), ...all('function custom', FUNCTION_CALL), ...THOUGHT_SIGNATURES });

const THINKING = { thinking: { thinking: 'text', signature: 'keep' }, redacted_thinking: kept('data') } as const;
const REASONING_DETAIL = byType(
  { 'reasoning.text': { text: 'text' }, 'reasoning.summary': { summary: 'text' }, 'reasoning.encrypted': kept('data') },
  kept('id index format signature'),
);

const MEDIA_URL = textOr('media', object({ url: 'media', ...kept('detail format') }));
const SOURCE = byType({
  base64: { data: 'file', media_type: 'keep' },
  text: { data: 'text', media_type: 'keep' },
  url: { url: 'media' },
  file: kept('file_id'),
});
const content: Field = (value) => (isList(value) ? [textOr('text', PART)] : 'text');
/** Clients and servers differ in what they call the bytes of a file, its URL and its type. */
const attachment = (treatment: 'file' | 'media') => ({
  ...all('data base64 blob file_data url file_url', treatment),
  ...kept('file_id detail source_type media_type mediaType mime_type mimeType'),
  filename: 'text' as const,
});
/** The content parts of OpenAI's APIs, and those of Anthropic, Mistral, MCP and LangChain. */
export const PART = byType(
  {
    text: { text: 'text' },
    refusal: { refusal: 'text' },
    image_url: { image_url: MEDIA_URL },
    audio_url: { audio_url: MEDIA_URL },
    video_url: { video_url: MEDIA_URL },
    document_url: { document_url: MEDIA_URL },
    input_audio: { input_audio: textOr('media', object({ data: 'media', format: 'keep' })) },
    input_image: { ...attachment('media'), image_url: MEDIA_URL },
    input_file: attachment('file'),
    file: {
      ...attachment('file'),
      file: object({ ...all('file_data file_url', 'file'), filename: 'text', ...kept('file_id format') }),
    },
    ...Object.fromEntries(
      ['image', 'audio', 'video'].map((type) => [type, { ...attachment('media'), source: SOURCE }]),
    ),
    document: { source: SOURCE },
    resource: { resource: object({ blob: 'file', text: 'text', mimeType: 'keep' }) },
    tool_use: { ...kept('id name'), input: 'data' },
    tool_result: { tool_use_id: 'keep', content },
    ...THINKING,
  },
  { cache_control: CACHE_CONTROL },
);

const MESSAGE = object({
  ...kept('role id tool_call_id'),
  ...all('refusal reasoning reasoning_content', 'text'),
  content,
  name: 'participant',
  tool_calls: [TOOL_CALL],
  function_call: FUNCTION_CALL,
  reasoning_details: [REASONING_DETAIL],
  thinking_blocks: [byType(THINKING, { cache_control: CACHE_CONTROL })],
  audio: object({ ...kept('id expires_at'), data: 'media', transcript: 'text' }),
  images: [textOr('media', PART)],
  cache_control: CACHE_CONTROL,
  ...THOUGHT_SIGNATURES,
});
/** The `name` of a tool's result is that of its function. */
const TOOL_RESULT = object({ ...MESSAGE.fields, name: 'keep' });

export const isToolResult = ({ role }: Record<string, unknown>) => role === 'tool' || role === 'function';
export const fieldOfMessage = (message: Record<string, unknown>) => (isToolResult(message) ? TOOL_RESULT : MESSAGE);

const USER_IDS = all('user user_id safety_identifier prompt_cache_key session_id', 'userId');

/** The rules for a request's fields other than `messages`. Top-level numbers and flags are kept. */
export const REQUEST = object({
  ...kept('model reasoning_effort service_tier verbosity prompt_cache_retention'),
  ...all('models modalities stop_token_ids', ['keep']),
  ...USER_IDS,
  metadata: object(USER_IDS),
  ...all('system instructions', content),
  prediction: object({ type: 'keep', content }),
  stop: oneOrMany('text'),
  logit_bias: { fields: {}, others: { name: 'identifier', value: 'data' } },
  ...all('tools functions', [TOOL]),
  ...all('tool_choice function_call', textOr('identifier', TOOL_CHOICE)),
  response_format: object({ type: 'keep', json_schema: object(DEFINITION), schema }),
  ...all('json_schema guided_json', schema),
  stream_options: object(kept('include_usage include_obfuscation')),
  audio: object(kept('voice format')),
  ...all('reasoning thinking', object(kept('type effort max_tokens budget_tokens'))),
});
