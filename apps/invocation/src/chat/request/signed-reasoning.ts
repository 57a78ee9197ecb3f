import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import { masksIn, type Originals, WORD_CHARACTER } from '#dlp';
import { isText } from '../exact-json.js';

/*
 * Anthropic's LLMs sign each block of reasoning, and answer 400 if its text, or the conversation
 * before it, comes back changed. So a block is dropped if masking may have broken its signature.
 * Other blocks stay, because an LLM needs its reasoning to continue after a tool call.
 */

const LISTS_WITH_REASONING = ['content', 'thinking_blocks', 'reasoning_details'];

/** A part of a request, as one pass of masking left it. */
export interface MaskedPart {
  value: JsonObject;
  /** How many masks had been given out by the end of this part. */
  masksSoFar: number;
}

/** Of encrypted reasoning only Anthropic's counts, because no other kind covers the text. */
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
 * Whether masking has changed a block from what the LLM wrote. A mask that the LLM had already seen
 * only undoes our restoring, so it is no change. A newer mask hides a value that the LLM made up,
 * and a mask inside a word may hide part of an ordinary word.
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

/** Removes all reasoning from a message, because its blocks are valid only as a whole sequence. */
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
 * Returns the masked messages without the reasoning whose signature may be broken. Each pass holds
 * the preamble and then each message.
 *
 * A value can be recognized late, as when a later message calls it a password. The second pass then
 * masks it in earlier messages too, which changes the history that the LLM signed.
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
  let newestEarlierMask = -1;
  return given.map((message, i) => {
    const [before, masked = {}] = [lastPass[i]?.value, lastPass[i + 1]?.value];
    if (!isDeepStrictEqual(before, firstPass[i]?.value)) {
      for (const mask of masksIn(JSON.stringify(before), originals))
        newestEarlierMask = Math.max(newestEarlierMask, orderOf(mask));
    }
    if (!hasSignedReasoning(message)) return masked;
    const masksRead = firstPass[i]?.masksSoFar ?? 0;
    const wasRead = (mask: string) => orderOf(mask) < masksRead;
    const isStale = newestEarlierMask >= masksRead || isReasoningRewritten(message, masked, originals, wasRead);
    return isStale ? withoutReasoning(masked) : masked;
  });
}
