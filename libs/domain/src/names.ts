export const MAX_LABELS = 20;

/** While a skill has this label, a bare `/slug` calls that version, and later ones are drafts. */
export const LIVE = 'live';

/** The `actor` and the `via` of events that no person caused. */
export const SYSTEM = 'system';

/** The `actor` and the `via` of events that were caused with the operator's key. */
export const OPERATOR = 'operator';

/**
 * Takes the letter case out of a user id. A character that is not the capital of its own lower case
 * stays, so that an address with the Kelvin sign (U+212A) cannot pass for one with a "k".
 */
export function caseless(userId: string): string {
  return userId.replaceAll(/\p{Lu}/gu, (letter) => {
    const lower = letter.toLowerCase();
    return lower.toUpperCase() === letter ? lower : letter;
  });
}

/** An e-mail address matches in any letter case. Other ids, such as a `sub`, must match exactly. */
export const isSameUser = (a: string, b: string): boolean =>
  a === b || (a.includes('@') && caseless(a) === caseless(b));

/** The slugs that belong to the host chat: its commands, and the abilities that it runs itself. */
export class ReservedSlugs {
  private readonly all: ReadonlySet<string>;

  constructor(
    commands: readonly string[],
    readonly builtins: readonly string[],
  ) {
    this.all = new Set([...commands, ...builtins]);
  }

  has(slug: string): boolean {
    return this.all.has(slug);
  }
}
