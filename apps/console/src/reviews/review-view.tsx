import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Review, SkillDiff, SkillVersion } from '#client';
import { PreviewCard } from '../editor/preview-card.js';
import { useVersionPreview } from '../editor/use-preview.js';
import { useDiff } from '../history/breaking-notice.js';
import { Changes } from '../history/changes.js';
import { VersionContent } from '../history/version-content.js';
import { useSession } from '../session/session.js';
import { ScopeBadge } from '../skills/badges.js';
import { SETTINGS, useVersion } from '../skills/drafts.js';
import { Card, Empty, Notice, PageHeader } from '../ui/layout.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { UsageCard } from '../usage/usage-card.js';
import { CapabilitiesCard } from './capabilities-card.js';
import { DecisionCard } from './decision-card.js';
import { StateBadge } from './review-state.js';
import './reviews.css';

const REFRESH_MS = 10_000;

export default function ReviewView({ id }: { id: string }) {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ['review', id],
    queryFn: () => api.reviews.get(id),
    refetchInterval: ({ state }) => state.data?.state === 'open' && REFRESH_MS,
    gcTime: 0,
  });
  if (isRefusal(query.error, 'not_found')) {
    const action = (
      <Link className="button" to="/reviews">
        Go to the reviews
      </Link>
    );
    return (
      <Empty icon="search" title="No such review" action={action}>
        <title>No such review · Skillog</title>A review is open to those who can edit its skill, and to admins and
        auditors. The skill may also have been deleted or moved.
      </Empty>
    );
  }
  return <QueryResult query={query}>{(review) => <Page review={review} />}</QueryResult>;
}

function Page({ review }: { review: Review }) {
  const { skillId, slug, version, state } = review;
  const content = useVersion(skillId, version);
  const lead = (
    <div className="row">
      <StateBadge state={state} />
      <ScopeBadge skill={review} />
    </div>
  );
  return (
    <>
      <PageHeader title={`Review of /${slug} v${version}`} lead={lead}>
        <Link className="button" to={`/skills/${skillId}`}>
          Open the skill
        </Link>
      </PageHeader>
      <DecisionCard review={review} />
      {isRefusal(content.error, 'not_found') || isRefusal(content.error, 'erased') ? (
        <Notice tone="info">
          Version {version} cannot be shown: it was erased, or the skill was deleted or moved.
        </Notice>
      ) : (
        <QueryResult query={content}>{(shown) => <Subject review={review} shown={shown} />}</QueryResult>
      )}
    </>
  );
}

/** What is under review: how it differs from what is live, and then all of it. */
function Subject({ review, shown }: { review: Review; shown: SkillVersion }) {
  const { skillId, version, liveVersion, state } = review;
  const isLive = liveVersion === version;
  // Without `from`, the server compares with the last earlier version that the reader may see.
  const diff = useDiff(skillId, isLive ? (version > 1 ? undefined : 0) : (liveVersion ?? 0), version);
  const preview = useVersionPreview(shown);
  return (
    <>
      <div className="split">
        <div className="stack">
          <Card title="Changes">
            <div className="padded stack">
              {state === 'open' && (liveVersion ?? 0) > version && (
                <Notice tone="warning">
                  Version {version} is older than the live one, so approving it takes back what changed since.
                </Notice>
              )}
              <QueryResult query={diff}>
                {(found) => (
                  <>
                    {!found.breaking && found.from > 0 && (
                      <Notice tone="success">The parameters accept every call that worked before.</Notice>
                    )}
                    <Changes diff={withoutSettings(found)} live={liveVersion ?? undefined} />
                  </>
                )}
              </QueryResult>
            </div>
          </Card>
          <CapabilitiesCard skillId={skillId} version={version} liveVersion={isLive ? undefined : (liveVersion ?? 0)} />
        </div>
        <div className="stack">
          <UsageCard skillId={skillId} />
          <PreviewCard {...preview} title={`Preview of version ${version}`} />
        </div>
      </div>
      <h2 className="section-title">All of version {version}</h2>
      <VersionContent shown={shown} isUnfolded />
    </>
  );
}

/** An approval changes no setting, so showing one as part of the change would mislead. */
const withoutSettings = (diff: SkillDiff): SkillDiff => ({
  ...diff,
  changed: diff.changed.filter((field) => !SETTINGS.includes(field)),
  changes: diff.changes.filter(({ field }) => !SETTINGS.includes(field)),
});
