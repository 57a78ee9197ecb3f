import { canAdminister, isAdmin } from '../session/rights.js';
import { useSession } from '../session/session.js';
import { useAddress } from '../shell/navigation.js';
import { NotFound } from '../shell/not-found.js';
import { PageHead } from '../ui/headings.js';
import { Link } from '../ui/link.js';
import { Keys } from './keys.js';
import { Masking } from './masking.js';
import { Members } from './members.js';
import { Subscriptions } from './subscriptions.js';
import { Unmask } from './unmask.js';
import { Workspaces } from './workspaces.js';

const anyone = () => true;

const PANES = [
  { title: 'Members', Pane: Members, isFor: isAdmin },
  { title: 'Workspaces', Pane: Workspaces, isFor: anyone },
  { title: 'Keys', Pane: Keys, isFor: anyone },
  { title: 'Masking', Pane: Masking, isFor: isAdmin },
  { title: 'Unmask', Pane: Unmask, isFor: canAdminister },
  { title: 'Subscriptions', Pane: Subscriptions, isFor: isAdmin },
];

export default function AdminView() {
  const { me } = useSession();
  const [, name] = useAddress().segments;
  const panes = PANES.filter(({ isFor }) => isFor(me));
  const shown = panes.find(({ title }) => name === undefined || title.toLowerCase() === name);
  if (shown === undefined) return <NotFound />;
  return (
    <>
      <PageHead
        title={isAdmin(me) ? 'Admin' : 'Settings'}
        lead={isAdmin(me) ? `People, keys and policy of the org ${me.org}.` : 'Your workspaces and keys.'}
      />
      <nav className="tabs" aria-label="Settings">
        {panes.map(({ title }) => (
          <Link key={title} to={`/admin/${title.toLowerCase()}`} isCurrent={title === shown.title}>
            {title}
          </Link>
        ))}
      </nav>
      <shown.Pane />
    </>
  );
}
