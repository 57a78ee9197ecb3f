import { Link } from 'wouter';
import type { Review, ReviewState } from '#client';
import { useSession } from '../session/session.js';
import { useQueryParams } from '../shell/navigation.js';
import { ScopeBadge } from '../skills/badges.js';
import { Empty, NotFound, PageHeader } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { Time } from '../ui/text.js';
import { personOf, progressOf, StateBadge } from './review-state.js';

const TABS: [title: string, state: ReviewState | undefined][] = [
  ['Open', 'open'],
  ['Approved', 'approved'],
  ['Rejected', 'rejected'],
  ['All', undefined],
];

export default function ReviewsView() {
  const { api } = useSession();
  const asked = useQueryParams()('show') || 'open';
  const tab = TABS.find(([title]) => title.toLowerCase() === asked);
  if (tab === undefined) return <NotFound />;
  const [shown, state] = tab;
  const empty = (
    <Empty icon="check" title={state === 'open' ? 'Nothing waits for review' : `No ${state ?? ''} reviews`}>
      Under a review rule, a change is a draft until others approve it. Ask for a review on the skill’s page.
    </Empty>
  );
  return (
    <>
      <PageHeader title="Reviews" lead="A version under review becomes live with its last approval." />
      <nav className="tabs" aria-label="Reviews">
        {TABS.map(([title]) => (
          <Link key={title} to={`/reviews?show=${title.toLowerCase()}`} aria-current={title === shown && 'page'}>
            {title}
          </Link>
        ))}
      </nav>
      <div className="card">
        <Paged
          key={shown}
          name={['reviews', state]}
          list={(page) => api.reviews.list({ state, ...page })}
          empty={empty}
        >
          {(reviews) => (
            <ul className="rows" aria-label="Reviews">
              {reviews.map((review) => (
                <Row key={review.id} review={review} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </>
  );
}

function Row({ review }: { review: Review }) {
  const { id, slug, version, state, note, requestedBy, requestedAt, canApprove } = review;
  return (
    <li className="skill-row">
      <div className="summary">
        <div className="row">
          <Link className="slug" to={`/reviews/${id}`}>
            /{slug} v{version}
          </Link>
          {canApprove && <span className="badge personal">you can approve</span>}
        </div>
        {note && <p className="clipped">{note}</p>}
        <p className="small muted">
          Requested by {personOf(requestedBy)} on <Time value={requestedAt} />
        </p>
      </div>
      <ScopeBadge skill={review} />
      <span className="small muted">{progressOf(review)}</span>
      <div className="control">
        <StateBadge state={state} />
      </div>
    </li>
  );
}
