import { Link } from 'wouter';
import { fieldTitle, type Skill } from '#client';
import { useSession } from '../session/session.js';
import { LabelBadges } from '../skills/badges.js';
import { Card } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { Time } from '../ui/text.js';

export function VersionList({ skill, shown }: { skill: Skill; shown: number | undefined }) {
  const { api } = useSession();
  return (
    <aside aria-label="History">
      <Card title="History">
        <Paged name={['versions', skill.id]} list={(page) => api.versions.list(skill.id, { ...page, order: 'desc' })}>
          {(versions) => (
            <ol className="choices">
              {versions.map(({ version, labels, note, changed, actor, time, erased, hidden }) => (
                <li key={version}>
                  <Link to={`/skills/${skill.id}/versions/${version}`} aria-current={version === shown && 'page'}>
                    <span className="row">
                      <strong>v{version}</strong>
                      {version === skill.version && !versions.some((it) => it.version > version) && (
                        <span className="badge">latest</span>
                      )}
                      <LabelBadges labels={labels} />
                      {version === skill.openReview?.version && <span className="badge info">in review</span>}
                      {erased && <span className="badge danger">erased</span>}
                      {hidden && (
                        <span className="badge">{version > skill.version ? 'not approved' : 'not shared'}</span>
                      )}
                    </span>
                    {!hidden && <span className="note">{note ?? summaryOf(version, changed)}</span>}
                    <span className="small muted clipped">{actor}</span>
                    <span className="small muted">
                      <Time value={time} />
                    </span>
                  </Link>
                </li>
              ))}
            </ol>
          )}
        </Paged>
      </Card>
    </aside>
  );
}

function summaryOf(version: number, changed: string[]): string {
  if (changed.length === 0) return version === 1 ? 'Created' : 'Restored';
  // The imported SKILL.md changes with every field that it states, so it is named only when it changes alone.
  const fields = changed.filter((field) => field !== 'original');
  return `Changed ${fields.map(fieldTitle).join(', ') || 'SKILL.md'}`;
}
