import { useQuery } from '@tanstack/react-query';
import type { FileEntry, SkillogClient } from '#client';
import { type Capability, isInstruction, kindOf, statedIn } from '#formats/capabilities';
import { byPath, isSameFile } from '../files/file-list.js';
import { useSession } from '../session/session.js';
import { Card, Notice } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { CodeBlock, pluralize, withVisibleControls } from '../ui/text.js';

/** How many files are fetched only to see whether they start with `#!`. Changed ones come first. */
const MAX_OPENED = 100;

const TITLES: Record<Capability['kind'], string> = {
  tools: 'Tool grant',
  hooks: 'Hooks',
  command: 'Command run on loading',
  script: 'Script',
  settings: 'Agent settings',
  skill: 'Nested skill',
};

interface Props {
  skillId: string;
  version: number;
  /** The version to compare with, or 0 if all is new. Without it nothing is marked. */
  liveVersion: number | undefined;
}

/** What a coding agent may run, or is allowed to do, once it has installed the version. */
export function CapabilitiesCard({ skillId, version, liveVersion }: Props) {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ['capabilities', skillId, version, liveVersion],
    queryFn: () => findCapabilities(api, skillId, version, liveVersion ?? 0),
    staleTime: 'static',
    gcTime: 0,
  });
  return (
    <Card title="Scripts and tool grants">
      <QueryResult query={query}>
        {({ found, unopened }) => (
          <>
            {unopened > 0 && (
              <Notice tone="warning">
                There are too many files to open each, so {pluralize(unopened, 'file')} could be judged only by name.
              </Notice>
            )}
            {found.length === 0 ? (
              <p className="padded muted">No script, hook, command or tool grant was found.</p>
            ) : (
              <ul className="rows capabilities" aria-label="Scripts and tool grants" tabIndex={0}>
                {found.map(({ kind, path, text, isNew }, index) => (
                  <li key={index}>
                    <div className="grow stack tight">
                      <div className="row">
                        <strong>{TITLES[kind]}</strong>
                        <span className="mono grow">{withVisibleControls(path)}</span>
                        {liveVersion !== undefined && (
                          <span className={isNew ? 'badge warning' : 'badge'}>
                            {isNew ? 'new or changed' : 'already live'}
                          </span>
                        )}
                      </div>
                      {text !== undefined && <CodeBlock text={text.split('\n').map(withVisibleControls).join('\n')} />}
                    </div>
                  </li>
                ))}
              </ul>
            )}
          </>
        )}
      </QueryResult>
    </Card>
  );
}

async function readFolder(api: SkillogClient, id: string, version: number) {
  const { files } = version === 0 ? { files: [] } : await api.files.list(id, { version });
  const stated: Capability[] = [];
  for (const { path } of files) {
    if (isInstruction(path)) stated.push(...statedIn(path, await api.files.read(id, path, { version })));
  }
  return { files, stated };
}

async function findCapabilities(api: SkillogClient, id: string, version: number, liveVersion: number) {
  const [{ files, stated }, live] = await Promise.all([readFolder(api, id, version), readFolder(api, id, liveVersion)]);
  const [liveFiles, liveStated] = [byPath(live.files), new Set(live.stated.map((it) => JSON.stringify(it)))];
  const isNew = (file: FileEntry) => !isSameFile(file, liveFiles.get(file.path));
  const found = stated.map((it) => ({ ...it, isNew: !liveStated.has(JSON.stringify(it)) }));
  let undecided = 0;
  for (const file of files.toSorted((a, b) => Number(isNew(b)) - Number(isNew(a)))) {
    let kind = kindOf({ ...file, bytes: new Uint8Array() }, stated);
    if (kind === undefined && ++undecided <= MAX_OPENED) {
      kind = kindOf({ ...file, bytes: await api.files.read(id, file.path, { version }) }, stated);
    }
    if (kind) found.push({ kind, path: file.path, isNew: isNew(file) });
  }
  return { found: found.sort((a, b) => Number(b.isNew) - Number(a.isNew)), unopened: undecided - MAX_OPENED };
}
