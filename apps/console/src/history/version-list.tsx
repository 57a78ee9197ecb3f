import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import { fieldTitle, type Skill, type SkillVersion } from '#client';
import { useSession } from '../session/session.js';
import { LabelBadges } from '../skills/badges.js';
import { Card } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { Time } from '../ui/text.js';

const PAGE_SIZE = 50;

/** The versions, newest first, a page at a time. It starts at the page that has the `shown` one. */
export function VersionList({ skill, shown }: { skill: Skill; shown: number | undefined }) {
  const { api } = useSession();
  const [turned, setTurned] = useState<{ shown: number | undefined; newest: number }>();
  if (turned && turned.shown !== shown) setTurned(undefined);
  const pagesBefore = Math.floor((skill.version - (shown ?? skill.version)) / PAGE_SIZE);
  const newest = turned?.newest ?? skill.version - pagesBefore * PAGE_SIZE;
  const isFirstPage = newest >= skill.version;

  async function read() {
    // The cursor of this list is the version after which it goes on.
    const cursor = isFirstPage ? undefined : String(newest + 1);
    const versions: SkillVersion[] = [];
    // The server ends its own page early if the versions hold much text.
    for await (const it of api.versions.list(skill.id, { order: 'desc', pageSize: PAGE_SIZE, cursor })) {
      versions.push(it);
      if (it.version <= Math.min(newest, skill.version) - PAGE_SIZE + 1) break;
    }
    return versions;
  }
  const query = useQuery({
    queryKey: ['versions', skill.id, newest],
    queryFn: read,
    placeholderData: keepPreviousData,
  });
  const turnBy = (pages: number) => setTurned({ shown, newest: newest - pages * PAGE_SIZE });
  return (
    <aside aria-label="History">
      <Card title="History">
        <QueryResult query={query}>
          {(versions) => (
            <ol className="choices">
              {versions.map((it) => (
                <li key={it.version} ref={it.version === shown ? scrollListTo : undefined}>
                  <Link to={`/skills/${skill.id}/versions/${it.version}`} aria-current={it.version === shown && 'page'}>
                    <Entry skill={skill} entry={it} isLatest={it === versions[0] && it.version === skill.version} />
                  </Link>
                </li>
              ))}
            </ol>
          )}
        </QueryResult>
        {skill.version > PAGE_SIZE && (
          <div className="pager row">
            <button disabled={isFirstPage} onClick={() => turnBy(-1)}>
              Previous
            </button>
            <button disabled={newest <= PAGE_SIZE} onClick={() => turnBy(1)}>
              Next
            </button>
          </div>
        )}
      </Card>
    </aside>
  );
}

/** Brings an item into its list's view. `scrollIntoView` would scroll the page too. */
function scrollListTo(item: HTMLLIElement | null): void {
  const list = item?.parentElement;
  if (!item || !list) return;
  const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - inner.height;
}

function Entry({ skill, entry, isLatest }: { skill: Skill; entry: SkillVersion; isLatest: boolean }) {
  const { version, labels, note, changed, actor, time, erased, hidden } = entry;
  return (
    <>
      <span className="row">
        <strong>v{version}</strong>
        {isLatest && <span className="badge">latest</span>}
        <LabelBadges labels={labels} />
        {version === skill.openReview?.version && <span className="badge info">in review</span>}
        {erased && <span className="badge danger">erased</span>}
        {hidden && <span className="badge">{version > skill.version ? 'not approved' : 'not shared'}</span>}
      </span>
      {!hidden && <span className="note">{note ?? summaryOf(version, changed)}</span>}
      <span className="small muted clipped">{actor}</span>
      <span className="small muted">
        <Time value={time} />
      </span>
    </>
  );
}

function summaryOf(version: number, changed: string[]): string {
  if (changed.length === 0) return version === 1 ? 'Created' : 'Restored';
  // The imported SKILL.md changes with every field that it states, so it is named only when it changes alone.
  const fields = changed.filter((field) => field !== 'original');
  return `Changed ${fields.map(fieldTitle).join(', ') || 'SKILL.md'}`;
}
