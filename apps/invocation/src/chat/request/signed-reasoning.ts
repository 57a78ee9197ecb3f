import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '#api';
import { masksIn, type Originals } from '#dlp';
import { isList, isObject, isText } from '../exact-json.js';

/*
 * Anthropic's models sign each block of reasoning, and answer 400 if its text, or the conversation before it, comes
 * back changed. They accept a conversation without the block, so a block whose signature may no longer fit is dropped.
 */

const LISTS_WITH_REASONING = ['content', 'thinking_blocks', 'reasoning_details'];

/** A part of a request, as one pass of masking left it. */
export interface MaskedPart {
  value: JsonObject;
  /** How many masks had been given out by the end of this part. */
  masksSoFar: number;
}

/** Other providers' encrypted reasoning covers none of the text, and Gemini refuses a tool call without it. */
function isReasoning(block: unknown): block is JsonObject {
  if (!isObject(block)) return false;
  const { type, format } = block;
  if (type === 'reasoning.encrypted') return isText(format) && format.startsWith('anthropic');
  return type === 'thinking' || type === 'redacted_thinking' || type === 'reasoning.text';
}

const reasoningOf = (message: JsonObject) => LISTS_WITH_REASONING.flatMap((name) => message[name]).filter(isReasoning);

export const hasSignedReasoning = (message: JsonObject) =>
  reasoningOf(message).some(({ signature, data }) => signature || data);

export const isReasoningRewritten = (given: JsonObject, masked: JsonObject) =>
  !isDeepStrictEqual(reasoningOf(given), reasoningOf(masked));

/** The blocks of one message are valid only as a whole sequence, so they go together. */
export function withoutReasoning(message: JsonObject): JsonObject {
  const entries = Object.entries(message).flatMap(([name, value]): [string, unknown][] => {
    if (!LISTS_WITH_REASONING.includes(name) || !isList(value)) return [[name, value]];
    const others = value.filter((block) => !isReasoning(block));
    if (others.length > 0) return [[name, others]];
    return name === 'content' ? [[name, '']] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * For each part, whether the parts before it now read otherwise than when the model wrote it. That is so if they hide a
 * value that only this part, or a later one, gave away. The second pass of masking is the one that hides such values.
 */
export function haveRewrittenPast(firstPass: MaskedPart[], secondPass: MaskedPart[], originals: Originals): boolean[] {
  if (firstPass === secondPass) return [];
  const orderByMask = new Map(Array.from(originals.keys(), (mask, order) => [mask, order]));
  let latestMask = -1;
  return secondPass.map(({ value }, i) => {
    const isRewritten = latestMask >= (firstPass[i - 1]?.masksSoFar ?? 0);
    if (isDeepStrictEqual(value, firstPass[i]?.value)) return isRewritten;
    for (const mask of masksIn(JSON.stringify(value), originals)) {
      latestMask = Math.max(latestMask, orderByMask.get(mask) ?? 0);
    }
    return isRewritten;
  });
}
