/** What a terminal obeys instead of showing: control characters, line separators, and bidi overrides and isolates. */
const ACTIVE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const spelled = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that stays within its line, and can neither move the cursor nor reorder its neighbours. */
export const inertLine = (text: string): string => text.replace(ACTIVE, spelled);

/** The same, but line breaks and tabs are kept. Applied to JSON, it gives JSON of the same value. */
export const inertText = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(ACTIVE, (character) => ('\n\t'.includes(character) ? character : spelled(character)));

/** One word of a command that is shown for the user to paste into a shell. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
