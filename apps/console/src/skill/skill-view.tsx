import { useQuery } from '@tanstack/react-query';
import { Link, useParams } from 'wouter';
import type { Skill } from '#client';
import { Editor } from '../editor/editor.js';
import { VersionList } from '../history/version-list.js';
import { VersionPane } from '../history/version-pane.js';
import { canEdit, readsAll } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { isOrdinal } from '../shell/ordinal.js';
import { QuotaMeter } from '../skills/quota.js';
import { Empty, NotFound, PageHeader } from '../ui/layout.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { UsageCard } from '../usage/usage-card.js';
import { DeletedNotice } from './deleted-notice.js';
import { SkillHeader } from './skill-header.js';
import { SnippetsPane } from './snippets-pane.js';
import { StatusNotices } from './status-notices.js';

interface Found {
  skill: Skill;
  isDeleted: boolean;
}

export function SkillView({ id }: { id: string }) {
  const { api, me } = useSession();
  const { pane, number } = useParams();
  async function find(): Promise<Found> {
    try {
      return { skill: await api.skills.get(id), isDeleted: false };
    } catch (error) {
      if (!readsAll(me) || !isRefusal(error, 'not_found')) throw error;
      const [last] = (await api.versions.list(id, { order: 'desc', pageSize: 1 }).page()).items;
      if (last === undefined) throw error;
      return { skill: last, isDeleted: true };
    }
  }
  const query = useQuery({ queryKey: ['skill', id], queryFn: find, gcTime: 0 });
  if (!isPane(pane, number)) return <NotFound />;
  if (query.data === undefined && isRefusal(query.error, 'not_found')) {
    return (
      <Empty
        icon="search"
        title="No such skill"
        action={
          <Link className="button" to="/skills?deleted=true">
            See deleted skills
          </Link>
        }
      >
        <title>No such skill · Skillog</title>
        It may have been deleted, or moved to where you cannot see it, or it may not be approved yet.
      </Empty>
    );
  }
  return (
    <QueryResult query={query}>
      {(found) => (
        <>
          <SkillHeader {...found} />
          <Panes {...found} />
        </>
      )}
    </QueryResult>
  );
}

function isPane(pane: string | undefined, number: string | undefined): boolean {
  if (number !== undefined) return pane === 'versions' && isOrdinal(number);
  return pane === undefined || pane === 'versions' || pane === 'use';
}

function Panes({ skill, isDeleted }: Found) {
  const { me } = useSession();
  const { pane, number } = useParams();
  if (skill.origin === 'builtin') {
    if (number !== undefined) return <NotFound />;
    return (
      <div className="card">
        <Empty icon="slash" title="Built into the host chat">
          The chat runs this ability itself, so it has no template and no history here, and cannot be installed.
        </Empty>
      </div>
    );
  }
  const isEditable = canEdit(me, skill) && !isDeleted;
  // An erased text has no overview. Its version's pane says that it was erased.
  const showsVersion = pane === 'versions' || (pane === undefined && skill.erased);
  const version = showsVersion ? Number(number ?? skill.version) : undefined;
  const home = `/skills/${skill.id}`;
  return (
    <div className="with-rail">
      <div className="rail stack">
        <VersionList skill={skill} shown={version} />
        {!isDeleted && <UsageCard skillId={skill.id} />}
      </div>
      <div className="stack">
        <nav className="tabs" aria-label="Skill">
          <Link to={home} aria-current={version === undefined && pane !== 'use' && 'page'}>
            {isEditable ? 'Editor' : 'Overview'}
          </Link>
          <Link to={`${home}/versions/${version ?? skill.version}`} aria-current={version !== undefined && 'page'}>
            Versions
          </Link>
          <Link to={`${home}/use`} aria-current={pane === 'use' && 'page'}>
            Use it
          </Link>
        </nav>
        {isDeleted ? <DeletedNotice skillId={skill.id} /> : <StatusNotices skill={skill} />}
        {version !== undefined && <VersionPane skill={skill} version={version} isDeleted={isDeleted} />}
        {pane === 'use' && <SnippetsPane skill={skill} isDeleted={isDeleted} />}
        {version === undefined && pane !== 'use' && <Editor skill={skill} isReadOnly={!isEditable} />}
      </div>
    </div>
  );
}

export function NewSkillView() {
  return (
    <>
      <PageHeader title="New skill" lead="Write a prompt once, and call it from any chat as a slash command.">
        <QuotaMeter />
      </PageHeader>
      <Editor />
    </>
  );
}
