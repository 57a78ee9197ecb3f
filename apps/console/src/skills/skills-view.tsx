import { Link } from 'wouter';
import type { Origin, Scope, SkillFilter } from '#client';
import { canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate, setQuery, useQueryParams } from '../shell/navigation.js';
import { Checkbox, Filter, SearchBox, useSlugSearch } from '../ui/form.js';
import { Icon, IconButton } from '../ui/icon.js';
import { Empty, NotFound, PageHeader } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { DeletedRow } from './deleted-row.js';
import { QuotaMeter } from './quota.js';
import { SkillRows } from './skill-rows.js';
import './skills.css';

const SCOPES: Scope[] = ['personal', 'workspace', 'global'];
const ORIGINS: Origin[] = ['custom', 'marketplace', 'builtin'];

export function SkillsView() {
  const { api, me } = useSession();
  const query = useQueryParams();
  const areDeleted = query('deleted') === 'true';
  const filter: SkillFilter = {
    q: useSlugSearch('q'),
    tag: query('tag') || undefined,
    scope: SCOPES.find((scope) => scope === query('scope')),
    origin: ORIGINS.find((origin) => origin === query('origin')),
    workspaceId: query('workspace') || undefined,
    deleted: areDeleted || undefined,
  };
  const workspaces = me.workspaces.map(({ id, name }) => [id, name] as const);
  if (filter.workspaceId && !workspaces.some(([id]) => id === filter.workspaceId)) return <NotFound />;
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty
      icon="search"
      title="No skill matches"
      action={<button onClick={() => navigate('/skills')}>Clear the filters</button>}
    >
      {areDeleted
        ? 'Deleted skills that you may restore are listed here.'
        : 'The search looks in slugs, names, descriptions and tags.'}
    </Empty>
  ) : (
    <Empty icon="slash" title="No skills yet">
      Write a prompt once, and call it from any chat as a slash command.
    </Empty>
  );
  return (
    <>
      <PageHeader
        title="Skills"
        lead="A call looks in your personal skills, then the workspace’s, then the global ones."
      >
        <QuotaMeter />
        {canWrite(me) && (
          <Link className="button primary" to="/skills/new">
            <Icon name="plus" />
            New skill
          </Link>
        )}
      </PageHeader>
      <div className="card">
        <div className="toolbar row" role="search">
          <SearchBox name="q" label="Search skills" placeholder="Search skills…" />
          {filter.tag && (
            <span className="badge personal">
              <span className="clipped">#{filter.tag}</span>
              <IconButton
                icon="close"
                label={`Stop filtering by the tag ${filter.tag}`}
                onClick={() => setQuery({ tag: '' })}
              />
            </span>
          )}
          <Filter name="scope" label="Scope" all="All scopes" options={SCOPES} />
          <Filter name="origin" label="Origin" all="All origins" options={ORIGINS} />
          <Filter name="workspace" label="Workspace" all="All workspaces" options={workspaces} />
          <Checkbox
            label="Deleted"
            checked={areDeleted}
            onChange={(isOn) => setQuery({ deleted: isOn ? 'true' : '' })}
          />
        </div>
        <Paged
          key={String(areDeleted)}
          name={['skills', filter]}
          list={(page) => api.skills.list({ ...filter, ...page })}
          empty={empty}
        >
          {(skills) => (
            <ul className="rows" aria-label="Skills">
              {areDeleted ? skills.map((it) => <DeletedRow key={it.id} skill={it} />) : <SkillRows skills={skills} />}
            </ul>
          )}
        </Paged>
      </div>
    </>
  );
}
