import { Link, useParams } from 'wouter';
import { canAdminister, isAdmin } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { NotFound, PageHeader } from '../ui/layout.js';
import { Catalogs } from './catalogs.js';
import { Keys } from './keys.js';
import { Masking } from './masking.js';
import { Members } from './members.js';
import { ReviewRules } from './review-rules.js';
import { Subscriptions } from './subscriptions.js';
import { Unmask } from './unmask.js';
import { Webhooks } from './webhooks.js';
import { Workspaces } from './workspaces.js';

const anyone = () => true;
const pathOf = (title: string) => title.toLowerCase().replace(' ', '-');

const PANES = [
  { title: 'Members', Pane: Members, isVisibleTo: isAdmin },
  { title: 'Workspaces', Pane: Workspaces, isVisibleTo: anyone },
  { title: 'Review rules', Pane: ReviewRules, isVisibleTo: isAdmin },
  { title: 'Keys', Pane: Keys, isVisibleTo: anyone },
  { title: 'Catalogs', Pane: Catalogs, isVisibleTo: isAdmin },
  { title: 'Webhooks', Pane: Webhooks, isVisibleTo: isAdmin },
  { title: 'Masking', Pane: Masking, isVisibleTo: isAdmin },
  { title: 'Unmask', Pane: Unmask, isVisibleTo: canAdminister },
  { title: 'Subscriptions', Pane: Subscriptions, isVisibleTo: isAdmin },
];

export default function AdminView() {
  const { me } = useSession();
  const { pane: name, id } = useParams();
  const panes = PANES.filter(({ isVisibleTo }) => isVisibleTo(me));
  const shown = panes.find(({ title }) => name === undefined || pathOf(title) === name);
  if (shown === undefined || (id !== undefined && shown.Pane !== Workspaces)) return <NotFound />;
  return (
    <>
      <PageHeader
        title={isAdmin(me) ? 'Admin' : 'Settings'}
        lead={isAdmin(me) ? `People, keys and policy of the org ${me.org}.` : 'Your workspaces and keys.'}
      />
      <nav className="tabs" aria-label="Settings">
        {panes.map(({ title }) => (
          <Link key={title} to={`/admin/${pathOf(title)}`} aria-current={title === shown.title && 'page'}>
            {title}
          </Link>
        ))}
      </nav>
      <shown.Pane />
    </>
  );
}
