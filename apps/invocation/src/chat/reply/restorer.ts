import { setImmediate } from 'node:timers/promises';
import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import { badReply } from '../upstream-error.js';
import { ReplyMasks } from './reply-masks.js';
import { type Rewrite, rewriteMessage, type TextLocation } from './reply-texts.js';
import type { RestoreContext } from './restore-context.js';
import { TextRestorer } from './text-restorer.js';

/** Limits the text that originals add to one reply, since a short mask can hide a long value. */
const MAX_RESTORED_CHARACTERS = 32 * 1024 * 1024;
/** Limits a stream's text, which is kept in memory until the next mask to find open URLs. */
const MAX_STREAMED_CHARACTERS = 32 * 1024 * 1024;
export const MAX_STREAMED_TEXTS = 16_384;
/** Restoring runs on the main thread, so it yields to other requests after each slice. */
const SLICE_LENGTH = 2048;

/** A text of a stream, such as a choice's content or the arguments of one tool call. */
interface StreamedText {
  location: TextLocation;
  text: TextRestorer;
}

/** Puts the originals back into one reply, whole or chunk by chunk. */
export class Restorer {
  private readonly masks: ReplyMasks;
  /** For signed text, which must mask back to the same bytes, so only `[EMAIL_1]` is restored. */
  private readonly exactMasks: ReplyMasks;
  /** The texts being streamed, by the index of their choice and then by their path. */
  private readonly textsByChoice = new Map<number, Map<string, StreamedText>>();
  private streamedTexts = 0;
  private restoredCharacters = 0;
  private streamedCharacters = 0;
  private lastChunk: JsonObject = {};

  constructor(
    request: RestoreContext,
    private readonly isContentJson: boolean,
  ) {
    this.masks = new ReplyMasks(request);
    this.exactMasks = new ReplyMasks({ ...request, literalForms: undefined });
  }

  async whole(completion: JsonObject): Promise<JsonObject> {
    if (this.masks.isEmpty) return completion;
    const rewriteAll = (rewrite: Rewrite) =>
      mapChoices(completion, (choice) => ({ ...choice, message: rewriteMessage(choice.message, rewrite) }));
    const texts: [string, TextLocation][] = [];
    rewriteAll((text, location) => {
      texts.push([text, location]);
      return text;
    });
    const restored: string[] = [];
    for (const [text, location] of texts) restored.push(await this.restoreInSlices(text, location));
    let next = 0;
    return rewriteAll(() => restored[next++] ?? '');
  }

  /** Restores one chunk. If it finishes a choice, held-back text is sent in a chunk before it. */
  chunk(chunk: JsonObject): JsonObject[] {
    if (this.masks.isEmpty) return [chunk];
    this.lastChunk = chunk;
    const finished: number[] = [];
    const restored = mapChoices(chunk, (choice) => {
      const index = typeof choice.index === 'number' ? choice.index : 0;
      const isLast = Boolean(choice.finish_reason);
      if (isLast) finished.push(index);
      return {
        ...choice,
        delta: rewriteMessage(choice.delta, (text, location) => this.restorePiece(text, index, location, isLast)),
      };
    });
    return [...this.flush(finished), restored];
  }

  /** The chunks for all text that is still held back when the stream ends. */
  rest(): JsonObject[] {
    return this.flush([...this.textsByChoice.keys()]);
  }

  private async restoreInSlices(text: string, location: TextLocation): Promise<string> {
    const restorer = this.textRestorerFor(location);
    let result = '';
    let start = 0;
    for (; start + SLICE_LENGTH < text.length; start += SLICE_LENGTH) {
      result += restorer.next(text.slice(start, start + SLICE_LENGTH), false);
      await setImmediate();
    }
    return result + restorer.next(text.slice(start), true);
  }

  private restorePiece(piece: string, choice: number, location: TextLocation, isLast: boolean): string {
    if ((this.streamedCharacters += piece.length) > MAX_STREAMED_CHARACTERS) {
      throw badReply(`has over ${MAX_STREAMED_CHARACTERS} characters of text`);
    }
    if (location.isWhole) return this.textRestorerFor(location).next(piece, true);
    const texts = this.textsByChoice.get(choice) ?? new Map<string, StreamedText>();
    this.textsByChoice.set(choice, texts);
    let streamed = texts.get(location.path);
    if (streamed === undefined) {
      if (++this.streamedTexts > MAX_STREAMED_TEXTS) throw badReply(`has over ${MAX_STREAMED_TEXTS} texts`);
      streamed = { location, text: this.textRestorerFor(location) };
      texts.set(location.path, streamed);
    }
    return streamed.text.next(piece, isLast);
  }

  /** Sends held-back text, but keeps the state, since a server may continue a finished choice. */
  private flush(choices: number[]): JsonObject[] {
    const { id, object, created, model } = this.lastChunk;
    return choices.flatMap((index) =>
      [...(this.textsByChoice.get(index)?.values() ?? [])].flatMap(({ location, text }) => {
        const rest = text.next('', true);
        const choice = { index, delta: location.deltaOf(rest), finish_reason: null };
        return rest === '' ? [] : [{ id, object, created, model, choices: [choice] }];
      }),
    );
  }

  private textRestorerFor({ isJson, isSigned, path }: TextLocation): TextRestorer {
    const masks = isSigned ? this.exactMasks : this.masks;
    return new TextRestorer(masks, isJson || (this.isContentJson && path === '.content'), (length) => {
      if ((this.restoredCharacters += length) <= MAX_RESTORED_CHARACTERS) return;
      throw badReply(`holds masks for over ${MAX_RESTORED_CHARACTERS} characters`);
    });
  }
}

function mapChoices(reply: JsonObject, map: (choice: JsonObject) => JsonObject): JsonObject {
  const { choices } = reply;
  return isList(choices) ? { ...reply, choices: choices.map((it) => (isObject(it) ? map(it) : it)) } : reply;
}
