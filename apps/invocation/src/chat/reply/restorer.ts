import { setImmediate } from 'node:timers/promises';
import type { JsonObject } from '#api';
import { isList, isObject } from '../exact-json.js';
import { badReply } from '../upstream-error.js';
import { ReplyMasks } from './reply-masks.js';
import { type Place, type Rewrite, rewriteMessage } from './reply-texts.js';
import type { Restorable } from './restorable.js';
import { RestoredText } from './restored-text.js';

/** What the originals may add to one reply: a short mask, repeated, can stand for a long value. */
const MAX_RESTORED_CHARACTERS = 32 * 1024 * 1024;
/** The texts of a stream are kept until a mask follows them, to tell whether it is inside a URL. */
const MAX_STREAMED_CHARACTERS = 32 * 1024 * 1024;
export const MAX_STREAMED_TEXTS = 16_384;
/** Restoring runs on the main thread, so other requests get a turn after each slice of a long reply. */
const SLICE_LENGTH = 2048;

/** A text of a stream, such as a choice's content or the arguments of one tool call. */
interface StreamedText {
  place: Place;
  text: RestoredText;
}

/** Puts the originals back into one reply, whole or chunk by chunk. */
export class Restorer {
  private readonly masks: ReplyMasks;
  /** Signed text must be the same once it is masked again, so a rewritten mask such as `EMAIL_1` stays in it. */
  private readonly exactMasks: ReplyMasks;
  /** The texts of each choice are by path. */
  private readonly textsByChoice = new Map<number, Map<string, StreamedText>>();
  private streamedTexts = 0;
  private restoredCharacters = 0;
  private streamedCharacters = 0;
  private lastChunk: JsonObject = {};

  constructor(
    request: Restorable,
    private readonly isContentJson: boolean,
  ) {
    this.masks = new ReplyMasks(request);
    this.exactMasks = new ReplyMasks({ ...request, typedForms: undefined });
  }

  async whole(completion: JsonObject): Promise<JsonObject> {
    if (this.masks.isEmpty) return completion;
    const rewriteAll = (rewrite: Rewrite) =>
      mapChoices(completion, (choice) => ({ ...choice, message: rewriteMessage(choice.message, rewrite) }));
    const texts: [string, Place][] = [];
    rewriteAll((text, place) => {
      texts.push([text, place]);
      return text;
    });
    const restored: string[] = [];
    for (const [text, place] of texts) restored.push(await this.restoreInSlices(text, place));
    let next = 0;
    return rewriteAll(() => restored[next++] ?? '');
  }

  /** The chunks to send for this one. What a finishing choice still holds goes out ahead of its finish. */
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
        delta: rewriteMessage(choice.delta, (text, place) => this.piece(text, index, place, isLast)),
      };
    });
    return [...this.release(finished), restored];
  }

  /** The chunks to send when the stream ends. */
  rest(): JsonObject[] {
    return this.release([...this.textsByChoice.keys()]);
  }

  private async restoreInSlices(text: string, place: Place): Promise<string> {
    const restoredText = this.begin(place);
    let result = '';
    let start = 0;
    for (; start + SLICE_LENGTH < text.length; start += SLICE_LENGTH) {
      result += restoredText.next(text.slice(start, start + SLICE_LENGTH), false);
      await setImmediate();
    }
    return result + restoredText.next(text.slice(start), true);
  }

  private piece(piece: string, choice: number, place: Place, isLast: boolean): string {
    if ((this.streamedCharacters += piece.length) > MAX_STREAMED_CHARACTERS) {
      throw badReply(`has over ${MAX_STREAMED_CHARACTERS} characters of text`);
    }
    if (place.isWhole) return this.begin(place).next(piece, true);
    const texts = this.textsByChoice.get(choice) ?? new Map<string, StreamedText>();
    this.textsByChoice.set(choice, texts);
    let streamed = texts.get(place.path);
    if (streamed === undefined) {
      if (++this.streamedTexts > MAX_STREAMED_TEXTS) throw badReply(`has over ${MAX_STREAMED_TEXTS} texts`);
      streamed = { place, text: this.begin(place) };
      texts.set(place.path, streamed);
    }
    return streamed.text.next(piece, isLast);
  }

  /** The texts are kept, so that a URL stays open if a server sends more of a choice after its finish. */
  private release(choices: number[]): JsonObject[] {
    const { id, object, created, model } = this.lastChunk;
    return choices.flatMap((index) =>
      [...(this.textsByChoice.get(index)?.values() ?? [])].flatMap(({ place, text }) => {
        const rest = text.next('', true);
        const choice = { index, delta: place.deltaOf(rest), finish_reason: null };
        return rest === '' ? [] : [{ id, object, created, model, choices: [choice] }];
      }),
    );
  }

  private begin({ isJson, isSigned, path }: Place): RestoredText {
    const masks = isSigned ? this.exactMasks : this.masks;
    return new RestoredText(masks, isJson || (this.isContentJson && path === '.content'), (length) => {
      if ((this.restoredCharacters += length) <= MAX_RESTORED_CHARACTERS) return;
      throw badReply(`holds masks for over ${MAX_RESTORED_CHARACTERS} characters`);
    });
  }
}

function mapChoices(reply: JsonObject, map: (choice: JsonObject) => JsonObject): JsonObject {
  const { choices } = reply;
  return isList(choices) ? { ...reply, choices: choices.map((it) => (isObject(it) ? map(it) : it)) } : reply;
}
