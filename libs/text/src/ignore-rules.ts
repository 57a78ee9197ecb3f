import ignore, { type Ignore } from 'ignore';

/** Matches paths against the .gitignore files of a tree, as git does. A path is given as a list of names. */
export class IgnoreRules {
  private readonly parsed = new Map<string, Ignore>();

  /** `textIn` returns the .gitignore of a folder, or '' if it has none. */
  constructor(
    private readonly textIn: (folder: string[]) => string,
    private readonly ignoresCase: boolean,
  ) {}

  /** Whether the rules ignore this very entry. The caller asks about the folders on the way to it first. */
  ignores(names: string[], isFolder: boolean): boolean {
    // The rules nearest to an entry decide.
    for (let first = names.length - 1; first >= 0; first--) {
      const rules = this.rulesOf(names.slice(0, first), names.length - 1 - first);
      const { ignored, unignored } = rules.test(names.slice(first).join('/') + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /**
   * A folder's rules for the entries that lie `depth` folders below it. `ignore` would also match those
   * folders, though a nearer .gitignore may have taken them back, so a rule for each level exempts them.
   */
  private rulesOf(folder: string[], depth: number): Ignore {
    const key = [depth, ...folder].join('/');
    let rules = this.parsed.get(key);
    if (rules === undefined) {
      rules = ignore({ ignorecase: this.ignoresCase, allowRelativePaths: true })
        .add(this.textIn(folder))
        .add(Array.from({ length: depth }, (_, level) => `!/${'*/'.repeat(level + 1)}`));
      this.parsed.set(key, rules);
    }
    return rules;
  }
}
