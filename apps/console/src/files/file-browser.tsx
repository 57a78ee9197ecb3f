import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import type { FileEntry, Skill } from '#client';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { collect, saveToDisk } from '../ui/download.js';
import { IconButton } from '../ui/icon.js';
import { Card, Empty } from '../ui/layout.js';
import { ErrorNotice, QueryResult } from '../ui/queries.js';
import { formatSize, pluralize } from '../ui/text.js';
import { isAt, SKILL_MD, totalSize } from './file-list.js';
import { FileTree, type TreeFile } from './file-tree.js';
import { FileViewer } from './file-viewer.js';
import './files.css';

export const showFile = (path: string): void => setQuery({ file: path === SKILL_MD ? '' : path });

const describeFiles = (files: FileEntry[]) => `${pluralize(files.length, 'file')}, ${formatSize(totalSize(files))}`;

interface Props {
  /** The version whose SKILL.md is shown. A new skill has none. */
  saved: Skill | undefined;
  files: (FileEntry & TreeFile)[];
  read: (file: FileEntry) => Promise<Blob>;
  actions?: ReactNode;
  notices?: ReactNode;
  /** What to show under the name of the selected file or folder. */
  controlsFor?: (path: string) => ReactNode;
}

/** A skill's folder as a tree, with a viewer for the file that the address names. */
export function FileBrowser({ saved, files, read, actions, notices, controlsFor }: Props) {
  const { api } = useSession();
  const asked = useQueryParams()('file');
  const isSkillMdExecutable = saved?.original?.executable ?? false;
  const tree = useMemo(
    () => [{ path: SKILL_MD, executable: isSkillMdExecutable }, ...files],
    [files, isSkillMdExecutable],
  );
  const inside = files.filter(({ path }) => isAt(asked, path));
  const file = inside.find(({ path }) => path === asked);
  const archive = useMutation({
    mutationFn: async ({ id, slug, version }: Skill) =>
      saveToDisk(`${slug}-v${version}.tar.gz`, await collect(api.files.archive(id, { version }))),
  });
  const kept = files.filter(({ mark }) => mark !== 'removed');
  const head = (
    <>
      {kept.length > 0 && <span className="small muted">SKILL.md and {describeFiles(kept)}</span>}
      {saved && (
        <IconButton
          icon="download"
          label={`Download version ${saved.version} as a .tar.gz`}
          disabled={archive.isPending}
          onClick={() => archive.mutate(saved)}
        />
      )}
      {actions}
    </>
  );
  return (
    <Card title="Files" actions={head}>
      <ErrorNotice error={archive.error} />
      {notices}
      <div className="file-browser">
        <FileTree files={tree} selected={inside.length > 0 ? asked : SKILL_MD} onSelect={showFile} />
        {file ? (
          <FileViewer key={asked} file={file} read={read}>
            {controlsFor?.(asked)}
          </FileViewer>
        ) : inside.length > 0 ? (
          <section className="file-viewer" aria-label={asked}>
            <div className="stack tight">
              <div className="row">
                <h3 className="mono">{asked}/</h3>
              </div>
              {controlsFor?.(asked)}
            </div>
            <Empty icon="folder" title="A folder">
              It holds {describeFiles(inside.filter(({ mark }) => mark !== 'removed'))}.
            </Empty>
          </section>
        ) : saved ? (
          <SkillMd skill={saved} />
        ) : (
          <Empty icon="file" title="Files go with the skill">
            Scripts, references and assets are installed beside SKILL.md, which is written from the template.
          </Empty>
        )}
      </div>
    </Card>
  );
}

/** The files of one saved version, to read. */
export function VersionFiles({ skill }: { skill: Skill }) {
  return <FileBrowser saved={skill} files={skill.files} read={useReader(skill)} />;
}

function useReader({ id, version }: Skill) {
  const { api } = useSession();
  return async ({ path }: FileEntry) => new Blob([await api.files.read(id, path, { version })]);
}

function SkillMd({ skill }: { skill: Skill }) {
  const { api } = useSession();
  const { id, version, original } = skill;
  const read = useReader(skill);
  const query = useQuery({
    queryKey: ['folder', id, version],
    queryFn: () => api.files.list(id, { version }),
    staleTime: 'static',
    gcTime: 0,
  });
  return (
    <div>
      <QueryResult query={query}>
        {({ files: [file] }) =>
          file && (
            <FileViewer file={file} read={read}>
              <p className="small muted">
                As version {version} installs it:{' '}
                {original ? 'the imported file, byte for byte.' : 'written from the template and the front matter.'}
              </p>
            </FileViewer>
          )
        }
      </QueryResult>
    </div>
  );
}
