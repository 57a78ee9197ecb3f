import { type KeyboardEvent, memo, useEffect, useId, useMemo, useRef, useState } from 'react';
import { Input } from '../ui/form.js';
import { Icon } from '../ui/icon.js';
import { isAt } from './file-list.js';
import { foldersOf, type TreeRow, treeRows } from './tree-rows.js';

/** A tree of at most this many files starts with every folder open, and needs no filter. */
const FEW_FILES = 20;

export const MARK_TONES = { added: 'success', changed: 'info', removed: 'danger', fault: 'danger' };

export interface TreeFile {
  path: string;
  executable: boolean;
  mark?: keyof typeof MARK_TONES;
}

interface Props {
  files: TreeFile[];
  /** The path of the file or folder that is shown beside the tree. */
  selected: string;
  onSelect: (path: string) => void;
}

/** The tree is one stop for Tab. The arrow keys move a cursor in it, and Enter shows what the cursor is on. */
export function FileTree({ files, selected, onSelect }: Props) {
  const id = useId();
  const list = useRef<HTMLUListElement>(null);
  const [typed, setTyped] = useState('');
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [cursor, setCursor] = useState({ selected: '', path: '' });
  if (cursor.selected !== selected) {
    setCursor({ selected, path: selected });
    setToggled(new Map([...toggled, ...foldersOf(selected).map((folder) => [folder, true] as const)]));
  }

  const isLarge = files.length > FEW_FILES;
  const filter = isLarge ? typed.trim().toLowerCase() : '';
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files]);
  const rows = useMemo(() => {
    const paths = [...byPath.keys()].filter((path) => path.toLowerCase().includes(filter));
    return treeRows(paths, (folder) => toggled.get(folder) ?? (!isLarge || filter !== ''));
  }, [byPath, filter, isLarge, toggled]);
  const at = Math.max(
    0,
    rows.findLastIndex(({ path }) => isAt(path, cursor.path)),
  );

  // `scrollIntoView` would also scroll the page to the tree, as soon as a skill is opened.
  useEffect(() => {
    const [box, row] = [list.current, list.current?.children[at]];
    if (!box || !(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(row.offsetTop, Math.max(lowest, box.scrollTop));
  }, [at]);

  const setOpen = (path: string, isOpen: boolean) => setToggled(new Map(toggled).set(path, isOpen));
  const moveTo = (path: string | undefined) => path !== undefined && setCursor({ selected, path });
  function choose({ path, isOpen }: TreeRow) {
    if (isOpen !== undefined) setOpen(path, !isOpen);
    moveTo(path);
    onSelect(path);
  }

  function press(event: KeyboardEvent) {
    const row = rows[at];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const actions: Partial<Record<string, () => unknown>> = {
      ArrowDown: () => moveTo(rows[at + 1]?.path),
      ArrowUp: () => moveTo(rows[at - 1]?.path),
      Home: () => moveTo(rows[0]?.path),
      End: () => moveTo(rows.at(-1)?.path),
      ArrowRight: () => (row.isOpen === false ? setOpen(row.path, true) : row.isOpen && moveTo(rows[at + 1]?.path)),
      ArrowLeft: () => (row.isOpen ? setOpen(row.path, false) : moveTo(foldersOf(row.path).at(-1))),
      Enter: () => choose(row),
      ' ': () => choose(row),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }

  function search(text: string) {
    setTyped(text);
    setToggled(new Map(text === '' ? foldersOf(selected).map((folder) => [folder, true]) : []));
  }

  return (
    <div className="file-tree">
      {isLarge && (
        <Input type="search" aria-label="Find a file" placeholder="Find a file…" value={typed} onChange={search} />
      )}
      {rows.length === 0 ? (
        <p className="muted" role="status">
          No path has this in it.
        </p>
      ) : (
        <ul
          ref={list}
          role="tree"
          aria-label="Files"
          aria-activedescendant={`${id}-${at}`}
          tabIndex={0}
          onKeyDown={press}
          onClick={({ target }) => {
            const row = rows[Number((target as Element).closest('li')?.dataset.index)];
            if (row) choose(row);
          }}
        >
          {rows.map((row, index) => (
            <Row
              key={row.path}
              id={`${id}-${index}`}
              index={index}
              row={row}
              executable={byPath.get(row.path)?.executable}
              mark={byPath.get(row.path)?.mark}
              isSelected={row.path === selected}
              hasCursor={index === at}
            />
          ))}
        </ul>
      )}
    </div>
  );
}

interface RowProps extends Partial<Omit<TreeFile, 'path'>> {
  id: string;
  index: number;
  row: TreeRow;
  isSelected: boolean;
  hasCursor: boolean;
}

/** There can be thousands of rows, so each is drawn again only if it changed. */
const Row = memo(function Row({ id, index, row, executable, mark, isSelected, hasCursor }: RowProps) {
  const { path, name, level, isOpen } = row;
  return (
    <li
      id={id}
      role="treeitem"
      aria-level={level}
      aria-expanded={isOpen}
      aria-selected={isSelected}
      data-index={index}
      data-cursor={hasCursor || undefined}
      title={path}
      style={{ paddingLeft: `${Math.min(level, 8) * 0.875 - 0.375}rem` }}
    >
      <Icon name={isOpen === undefined ? 'file' : 'chevron'} />
      {mark === 'removed' ? <s className="clipped">{name}</s> : <span className="clipped">{name}</span>}
      {executable && (
        <span role="img" aria-label="executable" title="Executable">
          <Icon name="terminal" />
        </span>
      )}
      {mark && <span className={`badge ${MARK_TONES[mark]}`}>{mark}</span>}
    </li>
  );
});
