import type { JsonObject } from '#api';
import type { Originals } from '#dlp';
import { isList, isObject } from './exact-json.js';
import { type Place, rewriteMessage } from './message-texts.js';
import { badReply } from './upstream-error.js';

/** What the originals may add to one reply: a short mask, repeated, can stand for a long value. */
const MAX_RESTORED_CHARACTERS = 32 * 1024 * 1024;
/** Texts of one stream that may end in a cut mask at the same time. */
export const MAX_CUT_MASKS = 1024;

const BRACKETED = /\[[A-Z0-9_]+\]/g;

/** The end of a text, which may yet become a mask. */
interface Held {
  choice: unknown;
  place: Place;
  text: string;
}

/** Puts the originals back into one reply, whole or chunk by chunk. */
export class Restorer {
  private readonly beginnings = new Set<string>();
  private readonly held = new Map<string, Held>();
  private restoredCharacters = 0;
  private lastChunk: JsonObject = {};

  constructor(
    private readonly originals: Originals,
    private readonly isContentJson: boolean,
  ) {
    for (const [mask, value] of originals) {
      if (mask !== value) for (let end = 1; end < mask.length; end++) this.beginnings.add(mask.slice(0, end));
    }
  }

  whole(completion: JsonObject): JsonObject {
    return mapChoices(completion, (choice) => ({
      ...choice,
      message: rewriteMessage(choice.message, (text, place) => this.restore(text, place)),
    }));
  }

  /** The chunks to send for this one. What a finishing choice still holds goes out ahead of its finish. */
  chunk(chunk: JsonObject): JsonObject[] {
    this.lastChunk = chunk;
    const finished = new Set<unknown>();
    const restored = mapChoices(chunk, (choice) => {
      const index = typeof choice.index === 'number' ? choice.index : 0;
      const isLast = Boolean(choice.finish_reason);
      if (isLast) finished.add(index);
      return {
        ...choice,
        delta: rewriteMessage(choice.delta, (text, place) => this.piece(text, index, place, isLast)),
      };
    });
    return [...this.release((choice) => finished.has(choice)), restored];
  }

  /** The chunks to send when the stream ends. */
  rest(): JsonObject[] {
    return this.release(() => true);
  }

  private piece(piece: string, choice: number, place: Place, isLast: boolean): string {
    const key = `${choice}${place.path}`;
    const text = (this.held.get(key)?.text ?? '') + piece;
    this.held.delete(key);
    const bracket = text.lastIndexOf('[');
    if (isLast || bracket < 0 || !this.beginnings.has(text.slice(bracket))) return this.restore(text, place);
    if (this.held.size === MAX_CUT_MASKS) throw badReply(`has over ${MAX_CUT_MASKS} unfinished masks`);
    this.held.set(key, { choice, place, text: text.slice(bracket) });
    return this.restore(text.slice(0, bracket), place);
  }

  private release(isOver: (choice: unknown) => boolean): JsonObject[] {
    const { id, object, created, model } = this.lastChunk;
    const chunks: JsonObject[] = [];
    for (const [key, { choice, place, text }] of this.held) {
      if (!isOver(choice)) continue;
      this.held.delete(key);
      const choices = [{ index: choice, delta: place.deltaOf(text), finish_reason: null }];
      chunks.push({ id, object, created, model, choices });
    }
    return chunks;
  }

  private restore(text: string, { isJson, path }: Place): string {
    const escapes = isJson || (this.isContentJson && path === '.content');
    return text.replace(BRACKETED, (mask) => {
      const value = this.originals.get(mask);
      if (value === undefined) return mask;
      this.restoredCharacters += value.length;
      if (this.restoredCharacters > MAX_RESTORED_CHARACTERS) {
        throw badReply(`holds masks for over ${MAX_RESTORED_CHARACTERS} characters`);
      }
      return escapes ? JSON.stringify(value).slice(1, -1) : value;
    });
  }
}

function mapChoices(reply: JsonObject, map: (choice: JsonObject) => JsonObject): JsonObject {
  const { choices } = reply;
  return isList(choices) ? { ...reply, choices: choices.map((it) => (isObject(it) ? map(it) : it)) } : reply;
}
