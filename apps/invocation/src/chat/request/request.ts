import { type Static, Type } from '@sinclair/typebox';
import { type JsonObject, Refusal } from '#api';
import { isObject } from '#contract';
import { bodyCheck } from '../../body-check.js';
import { parseExactly } from '../exact-json.js';

export const MAX_CHAT_BODY_BYTES = 32 * 1024 * 1024;
const MAX_MESSAGES = 20_000;

/** Validates only what the gateway itself depends on. The LLM server validates the rest. */
export const ChatRequest = Type.Object(
  {
    messages: Type.Array(Type.Object({ role: Type.String() }, { additionalProperties: true }), {
      minItems: 1,
      maxItems: MAX_MESSAGES,
    }),
  },
  { additionalProperties: true, description: "A request of OpenAI's Chat Completions API" },
);
export type ChatRequest = JsonObject & { messages: (JsonObject & Static<typeof ChatRequest>['messages'][0])[] };

const check = bodyCheck(ChatRequest);

export function chatRequestOf(text: string): ChatRequest {
  const body = parseExactly(text);
  if (body === undefined) throw new Refusal('invalid_request', 'The request body is not JSON in UTF-8.');
  return check(body);
}

export function asksForJson({ response_format: format }: ChatRequest): boolean {
  return isObject(format) && (format.type === 'json_object' || format.type === 'json_schema');
}
