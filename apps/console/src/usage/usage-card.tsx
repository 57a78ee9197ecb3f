import { RECENT_DAYS, recentDays } from '#client';
import { Card } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { pluralize, Time } from '../ui/text.js';
import { mostFirst, useUsage } from './usage-summary.js';
import './usage.css';

const MAX_ROWS = 5;
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

type Count = [name: string, calls: number];

export function UsageCard({ skillId }: { skillId: string }) {
  const query = useUsage(skillId);
  return (
    <Card title="Usage">
      <QueryResult query={query}>
        {(usage) =>
          usage.lastCalledAt === null ? (
            <p className="padded muted">No calls yet.</p>
          ) : (
            <div className="padded stack tight">
              <div>
                <strong>{pluralize(usage.calls, 'call')}</strong>
                <p className="small muted">
                  Last on <Time value={usage.lastCalledAt} />
                </p>
              </div>
              <Chart days={recentDays(usage).map(({ day, calls }) => [DAY.format(new Date(day)), calls])} />
              <Counts
                title="By version"
                counts={topOf(mostFirst(usage.byVersion).map(([n, count]) => [`v${n}`, count]))}
              />
              <Counts title="By workspace" counts={topOf(mostFirst(usage.byWorkspace), usage.inOtherWorkspaces)} />
            </div>
          )
        }
      </QueryResult>
    </Card>
  );
}

const sumOf = (counts: Count[]) => counts.reduce((sum, [, calls]) => sum + calls, 0);

/** The first counts, and one row for the rest together with the calls that the server gave no name. */
function topOf(counts: Count[], unnamed = 0): Count[] {
  const rest = counts.slice(MAX_ROWS);
  if (rest.length < 2 && unnamed === 0) return counts;
  return [...counts.slice(0, MAX_ROWS), [unnamed > 0 ? 'Others' : `${rest.length} others`, sumOf(rest) + unnamed]];
}

/** A bar for each day. The table under it has the same figures, for those who cannot see or point at a bar. */
function Chart({ days }: { days: Count[] }) {
  const most = Math.max(...days.map(([, calls]) => calls));
  const used = days.filter(([, calls]) => calls > 0);
  const label = `${pluralize(sumOf(days), 'call')} in the last ${RECENT_DAYS} days, at most ${most.toLocaleString()} a day`;
  return (
    <div>
      <svg
        className="usage-chart"
        viewBox={`0 0 ${RECENT_DAYS} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label={label}
      >
        {days.map(([day, calls], index) => {
          // A quiet day beside a busy one must still show.
          const height = calls === 0 ? 0 : Math.max(4, (100 * calls) / most);
          return (
            <rect key={day} x={index + 0.1} y={100 - height} width={0.8} height={height}>
              <title>{`${day}: ${pluralize(calls, 'call')}`}</title>
            </rect>
          );
        })}
      </svg>
      <div className="row spread small muted" aria-hidden="true">
        <span>{days[0]?.[0]}</span>
        <span>{days.at(-1)?.[0]}</span>
      </div>
      {used.length > 0 && (
        <details>
          <summary className="small muted">Calls by day</summary>
          <Counts title="Days in UTC" counts={used.toReversed()} />
        </details>
      )}
    </div>
  );
}

function Counts({ title, counts }: { title: string; counts: Count[] }) {
  if (counts.length === 0) return null;
  return (
    <table className="usage-counts">
      <caption>{title}</caption>
      <tbody>
        {counts.map(([name, calls]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{calls.toLocaleString()}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
