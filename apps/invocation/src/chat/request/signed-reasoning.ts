import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '#api';
import { masksIn, type Originals, WORD_CHARACTER } from '#dlp';
import { isList, isObject, isText } from '../exact-json.js';

/*
 * Anthropic's models sign each block of reasoning, and answer 400 if its text, or the conversation before it, comes
 * back changed. So a block whose signature may no longer fit is dropped. Any other stays, because a model needs its
 * reasoning to go on after a tool call.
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

const hasSignedReasoning = (message: JsonObject) =>
  reasoningOf(message).some(({ signature, data }) => signature || data);

const MASK_INSIDE_WORD = new RegExp(String.raw`${WORD_CHARACTER}\[[A-Z]\w*_\d+\]|_\d+\]${WORD_CHARACTER}`, 'u');

/**
 * Whether masking has changed a block from what the model wrote. Putting back a mask that the model had read undoes the
 * restoring, and is no change. A newer mask hides something that the model made up, and one inside a word may hide a
 * mere part of an ordinary word.
 */
function isReasoningRewritten(
  given: JsonObject,
  masked: JsonObject,
  originals: Originals,
  wasRead: (mask: string) => boolean,
): boolean {
  if (isDeepStrictEqual(reasoningOf(given), reasoningOf(masked))) return false;
  const text = reasoningOf(masked).flatMap(Object.values).filter(isText).join('\n');
  return MASK_INSIDE_WORD.test(text) || !masksIn(text, originals).every(wasRead);
}

/** The blocks of one message are valid only as a whole sequence, so they go together. */
function withoutReasoning(message: JsonObject): JsonObject {
  const entries = Object.entries(message).flatMap(([name, value]): [string, unknown][] => {
    if (!LISTS_WITH_REASONING.includes(name) || !isList(value)) return [[name, value]];
    const others = value.filter((block) => !isReasoning(block));
    if (others.length > 0) return [[name, others]];
    return name === 'content' ? [[name, '']] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * The messages of a request as masked, without the signed reasoning that no longer fits. The parts of a pass are the
 * preamble and then each message.
 *
 * The past of a message reads otherwise than when the model wrote it if it now hides a value that only this message, or
 * a later one, gave away. The second pass of masking is the one that hides such values.
 */
export function withoutStaleReasoning(
  given: JsonObject[],
  firstPass: MaskedPart[],
  lastPass: MaskedPart[],
  originals: Originals,
): JsonObject[] {
  if (!given.some(hasSignedReasoning)) return lastPass.slice(1).map(({ value }) => value);
  const orderByMask = new Map(Array.from(originals.keys(), (mask, order) => [mask, order]));
  const orderOf = (mask: string) => orderByMask.get(mask) ?? 0;
  let newestInPast = -1;
  return given.map((message, i) => {
    const [before, masked = {}] = [lastPass[i]?.value, lastPass[i + 1]?.value];
    if (!isDeepStrictEqual(before, firstPass[i]?.value)) {
      for (const mask of masksIn(JSON.stringify(before), originals))
        newestInPast = Math.max(newestInPast, orderOf(mask));
    }
    if (!hasSignedReasoning(message)) return masked;
    const masksRead = firstPass[i]?.masksSoFar ?? 0;
    const wasRead = (mask: string) => orderOf(mask) < masksRead;
    const isStale = newestInPast >= masksRead || isReasoningRewritten(message, masked, originals, wasRead);
    return isStale ? withoutReasoning(masked) : masked;
  });
}
