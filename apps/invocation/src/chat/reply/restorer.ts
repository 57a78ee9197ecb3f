import type { JsonObject } from '#api';
import { isList, isObject } from '../exact-json.js';
import { badReply } from '../upstream-error.js';
import { ReplyMasks } from './reply-masks.js';
import { type Place, rewriteMessage } from './reply-texts.js';
import type { Restorable } from './restorable.js';
import { RestoredText } from './restored-text.js';

/** What the originals may add to one reply: a short mask, repeated, can stand for a long value. */
const MAX_RESTORED_CHARACTERS = 32 * 1024 * 1024;
/** The texts of a stream are kept until a mask follows them, to tell whether it is inside a URL. */
const MAX_STREAMED_CHARACTERS = 32 * 1024 * 1024;
export const MAX_STREAMED_TEXTS = 16_384;

/** A text of a stream, such as a choice's content or the arguments of one tool call. */
interface StreamedText {
  place: Place;
  text: RestoredText;
}

/** Puts the originals back into one reply, whole or chunk by chunk. */
export class Restorer {
  private readonly masks: ReplyMasks;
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
  }

  whole(completion: JsonObject): JsonObject {
    if (this.masks.isEmpty) return completion;
    return mapChoices(completion, (choice) => ({
      ...choice,
      message: rewriteMessage(choice.message, (text, place) => this.begin(place).next(text, true)),
    }));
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

  private begin({ isJson, path }: Place): RestoredText {
    return new RestoredText(this.masks, isJson || (this.isContentJson && path === '.content'), (length) => {
      if ((this.restoredCharacters += length) <= MAX_RESTORED_CHARACTERS) return;
      throw badReply(`holds masks for over ${MAX_RESTORED_CHARACTERS} characters`);
    });
  }
}

function mapChoices(reply: JsonObject, map: (choice: JsonObject) => JsonObject): JsonObject {
  const { choices } = reply;
  return isList(choices) ? { ...reply, choices: choices.map((it) => (isObject(it) ? map(it) : it)) } : reply;
}
