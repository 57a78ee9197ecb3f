/** A typed list, whether commas or spaces divide it. */
export const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
