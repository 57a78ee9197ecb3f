// Tells when a placeholder has been renamed, from the words on either side of it.
import { parseTemplate } from '#template';
import type { Renames } from './parameter-edits.js';

/** The word before one use of a placeholder, and the word after it. Each is '' if there is none. */
interface Neighbours {
  before: string;
  after: string;
}

/** The neighbours of each use of each placeholder. */
export type Places = ReadonlyMap<string, Neighbours[]>;

const WORD_LENGTH = 20;

export function placesOf(template: string): Places {
  const places = new Map<string, Neighbours[]>();
  const parts = parseTemplate(template);
  const textAt = (index: number) => (parts[index]?.kind === 'text' ? parts[index].text.trim() : '');
  parts.forEach((part, index) => {
    if (part.kind !== 'placeholder') return;
    const before = textAt(index - 1)
      .slice(-WORD_LENGTH)
      .replace(/^.*\s/s, '');
    const after = textAt(index + 1)
      .slice(0, WORD_LENGTH)
      .replace(/\s.*/s, '');
    if (!places.has(part.name)) places.set(part.name, []);
    places.get(part.name)?.push({ before, after });
  });
  return places;
}

/**
 * Pairs each name that is `gone` with a `fresh` one that stands between the same two words. One such
 * word is enough if the name went in the same edit, which `wentNow` tells.
 */
export function findRenames(gone: Places, fresh: Places, wentNow: (name: string) => boolean = () => true): Renames {
  const renames = new Map<string, string>();
  const free = new Map(fresh);
  for (const needed of [2, 1]) {
    for (const [name, old] of gone) {
      if (renames.has(name) || (needed === 1 && !wentNow(name))) continue;
      const isNear = (now: Neighbours) =>
        old.some(({ before, after }) => Number(before === now.before) + Number(after === now.after) >= needed);
      const [successor] = [...free].find(([, uses]) => uses.some(isNear)) ?? [];
      if (successor === undefined) continue;
      renames.set(name, successor);
      free.delete(successor);
    }
  }
  return renames;
}

export const placesWhere = (places: Places, isKept: (name: string) => boolean): Places =>
  new Map([...places].filter(([name]) => isKept(name)));
