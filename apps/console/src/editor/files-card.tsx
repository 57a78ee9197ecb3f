import { type ComponentProps, useMemo, useRef, useState } from 'react';
import type { FileEntry, Skill } from '#client';
import { FileBrowser, showFile } from '../files/file-browser.js';
import { byPath, isAt, isSameFile, isSkillMd, joinPath, withFiles, withMoved } from '../files/file-list.js';
import type { TreeFile } from '../files/file-tree.js';
import { useQueryParams } from '../shell/navigation.js';
import { Dialog } from '../ui/dialog.js';
import { Checkbox, Field, Form, Input } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Notice } from '../ui/layout.js';
import { inConsoleWords } from '../ui/messages.js';
import { ErrorNotice } from '../ui/queries.js';
import { listSome, pluralize } from '../ui/text.js';
import type { Diagnostic } from './decorations.js';
import type { DraftFiles } from './use-draft-files.js';

/** The server names a file in a fault by the start of its path, as in `files["a/b.md"]`. */
export const fieldOf = (path: string): string => `files[${JSON.stringify(path.slice(0, 255))}]`;

export const isAboutFiles = ({ path }: Diagnostic): boolean => /^files(\[|$)/.test(path ?? '');

interface Props extends DraftFiles {
  base: Skill | undefined;
  faults: Diagnostic[];
  isReadOnly: boolean;
}

/** The files of a draft. Each is marked with how it differs from the saved version, until the draft is saved. */
export function FilesCard({ base, faults, isReadOnly, files, setFiles, read, adding }: Props) {
  const saved = base?.files;
  const marked = useMemo(() => markFiles(saved ?? [], files, faults), [saved, files, faults]);
  const faulty = marked.filter(({ mark }) => mark === 'fault');
  const skipped = adding.data?.skipped ?? [];

  const notices = (
    <>
      <ErrorNotice error={adding.error} />
      {skipped.length > 0 && (
        <Notice tone="warning" action={<button onClick={adding.reset}>Dismiss</button>}>
          Left out: {listSome(skipped.map(({ path, reason }) => `${path} (${reason})`))}.
        </Notice>
      )}
      {faults
        .filter(({ path }) => path === 'files')
        .map(({ message }) => (
          <Notice key={message} tone="danger">
            <strong>Files:</strong> {inConsoleWords(message)}
          </Notice>
        ))}
      {faulty[0] && (
        <Notice tone="danger" action={<button onClick={() => showFile(faulty[0]?.path ?? '')}>Show</button>}>
          {pluralize(faulty.length, 'file')} cannot be saved: {listSome(faulty.map(({ path }) => path))}
        </Notice>
      )}
    </>
  );

  function controlsFor(place: string) {
    const [present, before] = [files, saved ?? []].map((all) => all.filter(({ path }) => isAt(place, path)));
    const others = files.filter(({ path }) => !isAt(place, path));
    const file = present?.find(({ path }) => path === place);
    return (
      <>
        <div className="row">
          {file && (
            <>
              <Checkbox
                label="Executable"
                checked={file.executable}
                onChange={(executable) => setFiles(withFiles(files, [{ ...file, executable }]))}
              />
              <span className="grow" />
              <PickButton
                text="Replace"
                disabled={adding.isPending}
                onPick={(chosen) => adding.mutate({ chosen, replaces: place })}
              />
            </>
          )}
          {present?.[0] && (
            <>
              <MoveButton from={place} files={files} onMove={setFiles} />
              <button onClick={() => setFiles(others)}>Remove</button>
            </>
          )}
          {before?.[0] && JSON.stringify(before) !== JSON.stringify(present) && (
            <button onClick={() => setFiles(withFiles(others, before))}>Undo changes</button>
          )}
        </div>
        {faults
          .filter(({ path }) => path === fieldOf(place))
          .map(({ line, message }, index) => (
            <Notice key={index} tone="danger">
              {line === undefined ? 'This file' : `Line ${line}`} {inConsoleWords(message)}
            </Notice>
          ))}
      </>
    );
  }

  const addButton = <AddFiles files={files} adding={adding} />;
  const editing = !isReadOnly && { actions: addButton, notices, controlsFor };
  return <FileBrowser saved={base} files={marked} read={read} {...editing} />;
}

function markFiles(saved: FileEntry[], files: FileEntry[], faults: Diagnostic[]): (FileEntry & TreeFile)[] {
  const [before, now] = [byPath(saved), byPath(files)];
  const faulty = new Set(faults.map(({ path }) => path));
  function markOf({ path }: FileEntry): TreeFile['mark'] {
    if (!now.has(path)) return 'removed';
    if (faulty.has(fieldOf(path))) return 'fault';
    if (!before.has(path)) return 'added';
    return isSameFile(before.get(path), now.get(path)) ? undefined : 'changed';
  }
  return withFiles(saved, files).map((file) => ({ ...file, mark: markOf(file) }));
}

type PickProps = { text: string; picks?: 'file' | 'files' | 'folder'; onPick: (chosen: File[]) => void };

/** A button that opens the browser's file dialog. */
function PickButton({ text, picks = 'file', onPick, ...button }: PickProps & ComponentProps<'button'>) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" {...button} onClick={() => input.current?.click()}>
        {text}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={picks === 'files'}
        {...(picks === 'folder' && { webkitdirectory: '' })}
        onChange={({ target }) => {
          const chosen = Array.from(target.files ?? []);
          // Otherwise choosing the same file again, after an edit on disk, would not count as a change.
          target.value = '';
          if (chosen.length > 0) onPick(chosen);
        }}
      />
    </>
  );
}

function AddFiles({ files, adding }: Pick<DraftFiles, 'files' | 'adding'>) {
  const selected = useQueryParams()('file');
  const [folder, setFolder] = useState<string | null>(null);
  const open = () => setFolder(files.some(({ path }) => path.startsWith(`${selected}/`)) ? selected : '');
  function add(chosen: File[]) {
    adding.mutate({ chosen, folder: folder ?? '' });
    setFolder(null);
  }
  return (
    <>
      <PlusButton text={adding.isPending ? 'Reading…' : 'Add files'} onClick={() => !adding.isPending && open()} />
      {folder !== null && (
        <Dialog title="Add files" onClose={() => setFolder(null)}>
          <Field label="Into the folder" hint="Leave it empty to put them beside SKILL.md.">
            <Input className="mono" placeholder="scripts" value={folder} onChange={setFolder} />
          </Field>
          <p className="muted">
            A file replaces the one that has its path. A browser cannot tell which files are executable, so mark new
            scripts afterwards. Nothing is sent until you save.
          </p>
          <div className="row end">
            <PickButton text="Choose a folder" picks="folder" onPick={add} />
            <PickButton text="Choose files" picks="files" className="primary" onPick={add} />
          </div>
        </Dialog>
      )}
    </>
  );
}

function MoveButton({
  from,
  files,
  onMove,
}: {
  from: string;
  files: FileEntry[];
  onMove: (files: FileEntry[]) => void;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  const to = joinPath(typed ?? from);
  const moved = typed === null ? files : withMoved(files, from, to);
  const isTaken = typed !== null && (isSkillMd(to) || byPath(moved).size < files.length);
  function move() {
    onMove(moved);
    showFile(to);
    setTyped(null);
  }
  return (
    <>
      <button onClick={() => setTyped(from)}>Rename</button>
      {typed !== null && (
        <Dialog title="Rename or move" onClose={() => setTyped(null)}>
          <Form className="stack" onSubmit={move}>
            <Field label="Path" hint="Put / between folders, as in scripts/run.sh.">
              <Input className="mono" required value={typed} onChange={setTyped} />
            </Field>
            {isTaken && <Notice tone="danger">Another file is there already.</Notice>}
            <div className="row end">
              <button type="button" onClick={() => setTyped(null)}>
                Cancel
              </button>
              <button className="primary" disabled={to === '' || isTaken}>
                Rename
              </button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
