import { SKILL_MD } from './file-list.js';

/** One visible line of a file tree. */
export interface TreeRow {
  path: string;
  name: string;
  /** 1 at the top. */
  level: number;
  /** It is undefined for a file. */
  isOpen: boolean | undefined;
}

type Folder = Map<string, Folder>;

const NAMES = new Intl.Collator(undefined, { numeric: true });

/** The folders that hold a path, outermost first: `a` and `a/b` for `a/b/c`. */
export const foldersOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

/** Lays paths out as a tree: SKILL.md, then folders, then files. A closed folder's rows are left out. */
export function treeRows(paths: string[], isOpen: (folder: string) => boolean): TreeRow[] {
  const root: Folder = new Map();
  for (const path of paths) {
    let folder = root;
    for (const name of path.split('/')) {
      const inner = folder.get(name) ?? new Map<string, Folder>();
      folder.set(name, inner);
      folder = inner;
    }
  }
  function rowsIn(folder: Folder, prefix: string, level: number): TreeRow[] {
    const rank = ([name, inner]: [string, Folder]) => (prefix + name === SKILL_MD ? 0 : inner.size > 0 ? 1 : 2);
    return [...folder]
      .sort((a, b) => rank(a) - rank(b) || NAMES.compare(a[0], b[0]))
      .flatMap(([name, inner]) => {
        const path = prefix + name;
        const row = { path, name, level, isOpen: inner.size > 0 ? isOpen(path) : undefined };
        return row.isOpen ? [row, ...rowsIn(inner, `${path}/`, level + 1)] : row;
      });
  }
  return rowsIn(root, '', 1);
}
