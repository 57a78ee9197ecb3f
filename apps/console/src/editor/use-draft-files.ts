import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { FileEntry, Skill } from '#client';
import { showFile } from '../files/file-browser.js';
import { withUploads } from '../files/file-list.js';
import { type Picked, placeFiles, readPicked, requireRoom, type Upload } from '../files/picked-files.js';
import { useSession } from '../session/session.js';
import { isRefusal } from '../ui/queries.js';

/** Files from the browser's dialog, which go into a folder or take the place of one file. */
type Choice = { chosen: File[] } & ({ folder: string } | { replaces: string });

/**
 * Adds files to a draft, and finds their bytes by their hashes: among those that the user added, or
 * in a version that the draft has been based on. The earlier versions count, because a merge can
 * keep a file that a colleague has since removed.
 */
export function useDraftFiles(
  base: Skill | undefined,
  files: FileEntry[],
  change: (edit: (files: FileEntry[]) => FileEntry[]) => void,
) {
  const { api } = useSession();
  const [added] = useState(() => new Map<string, Blob>());
  const [versions, setVersions] = useState(base ? [base] : []);
  if (base && base !== versions[0]) setVersions([base, ...versions]);

  async function readChoice(choice: Choice) {
    const { picked, skipped } =
      'folder' in choice
        ? await placeFiles(choice.chosen, choice.folder)
        : { picked: choice.chosen.map((file): Picked => ({ path: choice.replaces, file })), skipped: [] };
    requireRoom(files, picked);
    const uploads: Upload[] = [];
    for (const file of picked) uploads.push(await readPicked(file));
    return { uploads, skipped };
  }
  const { mutate, ...reading } = useMutation({ mutationFn: readChoice });
  function add({ uploads }: { uploads: Upload[] }) {
    for (const { entry, bytes } of uploads) added.set(entry.sha256, bytes);
    const entries = uploads.map(({ entry }) => entry);
    change((now) => withUploads(now, entries));
    if (entries[0]) showFile(entries[0].path);
  }

  async function read({ sha256 }: FileEntry): Promise<Blob> {
    const own = added.get(sha256);
    if (own) return own;
    for (const { id, version, files } of versions) {
      const stored = files.find((file) => file.sha256 === sha256);
      if (stored) return new Blob([await api.files.read(id, stored.path, { version })]);
    }
    throw new Error('Its bytes are no longer there.');
  }

  /** The bytes that a save must send, which are those that the base does not hold. */
  function newContents(): Promise<Blob[]> {
    const missing = new Map(files.map((file) => [file.sha256, file]));
    for (const { sha256 } of base?.files ?? []) missing.delete(sha256);
    const readOrName = (file: FileEntry) =>
      read(file).catch((cause: unknown) => {
        if (!isRefusal(cause, 'erased') && !isRefusal(cause, 'not_found')) throw cause;
        const fate = isRefusal(cause, 'erased')
          ? 'has been erased since you opened the skill'
          : 'can no longer be read';
        throw new Error(`${file.path} ${fate}. Remove or replace it.`, { cause });
      });
    return Promise.all(Array.from(missing.values(), readOrName));
  }

  return {
    files,
    setFiles: (edited: FileEntry[]) => change(() => edited),
    read,
    newContents,
    // A callback that is given to `mutate` does not run once the user has left the editor.
    adding: { ...reading, mutate: (choice: Choice) => mutate(choice, { onSuccess: add }) },
  };
}

export type DraftFiles = ReturnType<typeof useDraftFiles>;
