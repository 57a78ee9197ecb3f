import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { Editor } from '../editor/editor.js';
import { VersionPane } from '../history/version-pane.js';
import { VersionRail } from '../history/version-rail.js';
import { canEdit, isAdmin } from '../session/rights.js';
import { useSession } from '../session/session.js';
import { useAddress } from '../shell/navigation.js';
import { isRefusal, Loaded } from '../ui/failure.js';
import { Link } from '../ui/link.js';
import { Empty, Notice } from '../ui/states.js';
import { SkillHead } from './skill-head.js';
import { SnippetsPane } from './snippets-pane.js';

interface Found {
  skill: Skill;
  isDeleted: boolean;
}

export default function SkillView({ id }: { id: string }) {
  const { api, me } = useSession();
  async function find(): Promise<Found> {
    try {
      return { skill: await api.skills.get(id), isDeleted: false };
    } catch (error) {
      if (!isAdmin(me) || !isRefusal(error, 'not_found')) throw error;
      const [last] = (await api.versions.list(id, { order: 'desc', pageSize: 1 }).page()).items;
      if (last === undefined) throw error;
      return { skill: last, isDeleted: true };
    }
  }
  const query = useQuery({ queryKey: ['skill', id], queryFn: find, gcTime: 0 });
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
        It may have been deleted, or moved to where you cannot see it.
      </Empty>
    );
  }
  return (
    <Loaded query={query}>
      {(found) => (
        <>
          <SkillHead {...found} />
          <Panes {...found} />
        </>
      )}
    </Loaded>
  );
}

function Panes({ skill, isDeleted }: Found) {
  const { me } = useSession();
  const [, , pane = 'edit', number] = useAddress().segments;
  if (skill.origin === 'builtin') {
    return (
      <div className="card">
        <Empty icon="slash" title="Built into the host chat">
          The chat runs this ability itself, so it has no template and no history here.
        </Empty>
      </div>
    );
  }
  const isEditable = canEdit(me, skill) && !isDeleted;
  const version = pane === 'versions' ? Number(number) || skill.version : undefined;
  const { live = skill.version } = skill.labels;
  const home = `/skills/${skill.id}`;
  return (
    <div className="with-rail">
      <VersionRail skill={skill} shown={version} />
      <div className="stack">
        <nav className="tabs" aria-label="Skill">
          <Link to={home} isCurrent={version === undefined && pane !== 'use'}>
            {isEditable ? 'Editor' : 'Overview'}
          </Link>
          <Link to={`${home}/versions/${version ?? skill.version}`} isCurrent={version !== undefined}>
            Versions
          </Link>
          <Link to={`${home}/use`} isCurrent={pane === 'use'}>
            Use it
          </Link>
        </nav>
        {live !== skill.version && (
          <Notice tone="info">
            Calls get version {live}, which is labelled live. Later versions are drafts until that label moves.
          </Notice>
        )}
        {version !== undefined && <VersionPane key={version} skill={skill} version={version} isEditable={isEditable} />}
        {pane === 'use' && <SnippetsPane skill={skill} />}
        {version === undefined && pane !== 'use' && <Editor skill={skill} isReadOnly={!isEditable} />}
      </div>
    </div>
  );
}
