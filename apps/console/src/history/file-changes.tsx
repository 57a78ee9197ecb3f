import { useState } from 'react';
import type { FileChange } from '#client';
import { MARK_TONES } from '../files/file-tree.js';
import { formatSize, pluralize } from '../ui/text.js';
import { Hunks } from './hunks.js';

const PAGE_SIZE = 50;
/** The diffs start open if they have at most this many characters together. */
const MAX_OPEN_CHARACTERS = 20_000;

/** `span` names the two versions, as in "v2 → v3". */
export function FileChanges({ files, span }: { files: FileChange[]; span: string }) {
  const [count, setCount] = useState(PAGE_SIZE);
  const isShort = files.reduce((sum, { diff = '' }) => sum + diff.length, 0) <= MAX_OPEN_CHARACTERS;
  return (
    <section className="diff" aria-label="Changes to files">
      <div className="diff-head row spread">
        <h3>{pluralize(files.length, 'file')}</h3>
        {span}
      </div>
      {files.slice(0, count).map((file) => (
        <ChangedFile key={file.path} file={file} startsOpen={isShort} />
      ))}
      {count < files.length && (
        <div className="pager row">
          <span className="muted">{(files.length - count).toLocaleString()} more</span>
          <button onClick={() => setCount(count * 4)}>Show more</button>
        </div>
      )}
    </section>
  );
}

function ChangedFile({
  file: { path, change, from, to, diff },
  startsOpen,
}: {
  file: FileChange;
  startsOpen: boolean;
}) {
  const [isOpen, setOpen] = useState(startsOpen);
  const isSameBytes = from?.sha256 === to?.sha256;
  const sizes = (isSameBytes ? [to] : [from, to]).flatMap((entry) => (entry ? formatSize(entry.size) : []));
  const isEmpty = !from?.size && !to?.size;
  const summary = (
    <>
      <span className={`badge ${MARK_TONES[change]}`}>{change}</span>
      <span className="mono grow">{path}</span>
      {to?.executable && <span className="badge warning">{from?.executable === false && 'now '}executable</span>}
      {from?.executable && to?.executable === false && <span className="badge">no longer executable</span>}
      <span className="small muted">
        {diff === undefined && !isSameBytes && !isEmpty && 'Binary, or too much to compare · '}
        {sizes.join(' → ')}
      </span>
    </>
  );
  if (!diff || isSameBytes || isEmpty) return <div className="changed-file row">{summary}</div>;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="changed-file row">{summary}</summary>
      {isOpen && <Hunks patch={diff} />}
    </details>
  );
}
