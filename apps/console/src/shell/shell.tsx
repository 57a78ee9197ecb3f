import { Suspense } from 'react';
import { isAdmin } from '../session/rights.js';
import { useSession } from '../session/session.js';
import { IconButton } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Loading } from '../ui/states.js';
import { Boundary } from './boundary.js';
import logo from './logo.svg';
import { useAddress } from './navigation.js';
import { switchTheme } from './theme.js';
import { View } from './view.js';

export function Shell() {
  const { me, signOut } = useSession();
  const [section = 'skills'] = useAddress().segments;
  const sections = {
    skills: 'Skills',
    playground: 'Playground',
    ...(isAdmin(me) ? { audit: 'Audit', admin: 'Admin' } : { admin: 'Settings' }),
  };
  return (
    <>
      <a className="skip" href="#view">
        Skip to content
      </a>
      <header className="topbar">
        <Link to="/" className="brand">
          <img src={logo} alt="" width="24" height="24" />
          Skillog
        </Link>
        <nav aria-label="Main">
          {Object.entries(sections).map(([name, title]) => (
            <Link key={name} to={`/${name}`} isCurrent={name === section}>
              {title}
            </Link>
          ))}
        </nav>
        <div className="account">
          {me.readOnly && <span className="badge">Read-only</span>}
          <span className="clipped" title={`${me.userId} in ${me.org}`}>
            {me.userId} <span className="muted">· {me.org}</span>
          </span>
          <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
          <IconButton icon="leave" label="Sign out" onClick={signOut} />
        </div>
      </header>
      <main id="view" className="page">
        <Boundary key={section}>
          <Suspense fallback={<Loading />}>
            <View />
          </Suspense>
        </Boundary>
      </main>
    </>
  );
}
