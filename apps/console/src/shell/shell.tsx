import { useQuery } from '@tanstack/react-query';
import { Component, lazy, type ReactNode, Suspense } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { ConversationHolder } from '../playground/conversation.js';
import { canWrite, isAdmin, readsAll, readsReviews } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { SkillsView } from '../skills/skills-view.js';
import { IconButton } from '../ui/icon.js';
import { Empty, Loading, NotFound } from '../ui/layout.js';
import logo from './logo.svg';

export function Shell() {
  const { me, signOut } = useSession();
  const [path] = useLocation();
  const section = path.split('/')[1] || 'skills';
  const sections = {
    skills: 'Skills',
    ...(readsReviews(me) && { reviews: 'Reviews' }),
    playground: 'Playground',
    ...(readsAll(me) && { audit: 'Audit' }),
    admin: isAdmin(me) ? 'Admin' : 'Settings',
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
            <Link key={name} to={`/${name}`} aria-current={name === section && 'page'}>
              {title}
              {name === 'reviews' && <OpenReviewCount />}
            </Link>
          ))}
        </nav>
        <div className="account">
          {!canWrite(me) && <span className="badge">{me.role === 'auditor' ? 'Auditor' : 'Read-only'}</span>}
          <span className="clipped" title={`${me.userId} in ${me.org}`}>
            {me.userId} <span className="muted">· {me.org}</span>
          </span>
          <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
          <IconButton icon="leave" label="Sign out" onClick={signOut} />
        </div>
      </header>
      <main id="view" className="page stack">
        <ConversationHolder>
          <ErrorBoundary key={section}>
            <Suspense fallback={<Loading />}>
              <Routes />
            </Suspense>
          </ErrorBoundary>
        </ConversationHolder>
      </main>
    </>
  );
}

const MAX_COUNT = 99;
const COUNT_REFRESH_MS = 60_000;

function OpenReviewCount() {
  const { api } = useSession();
  const [path] = useLocation();
  const { data: count = 0 } = useQuery({
    // Entering the inbox counts again, so that the number agrees with the list.
    queryKey: ['open-reviews', path === '/reviews'],
    queryFn: async () => (await api.reviews.list({ state: 'open', pageSize: MAX_COUNT + 1 }).page()).items.length,
    placeholderData: (before) => before,
    refetchInterval: COUNT_REFRESH_MS,
  });
  if (count === 0) return null;
  const text = count > MAX_COUNT ? `${MAX_COUNT}+` : count;
  return (
    <span className="count" role="img" aria-label={`${text} open`}>
      {text}
    </span>
  );
}

const skillViews = () => import('../skill/skill-view.js');
const NewSkillView = lazy(async () => ({ default: (await skillViews()).NewSkillView }));
const SkillView = lazy(async () => ({ default: (await skillViews()).SkillView }));
const ReviewsView = lazy(() => import('../reviews/reviews-view.js'));
const ReviewView = lazy(() => import('../reviews/review-view.js'));
const PlaygroundView = lazy(() => import('../playground/playground-view.js'));
const AuditView = lazy(() => import('../audit/audit-view.js'));
const AdminView = lazy(() => import('../admin/admin-view.js'));

/** A new first segment must also be added to the server's `SECTIONS`, or a reload gets a 404. */
function Routes() {
  const { me } = useSession();
  return (
    <Switch>
      <Route path="/" component={SkillsView} />
      <Route path="/skills" component={SkillsView} />
      <Route path="/skills/new" component={canWrite(me) ? NewSkillView : NotFound} />
      <Route<{ id: string }> path="/skills/:id/:pane?/:number?">{({ id }) => <SkillView key={id} id={id} />}</Route>
      <Route path="/reviews" component={ReviewsView} />
      <Route<{ id: string }> path="/reviews/:id">{({ id }) => <ReviewView key={id} id={id} />}</Route>
      <Route path="/playground" component={PlaygroundView} />
      <Route path="/audit/:tab?" component={readsAll(me) ? AuditView : NotFound} />
      <Route path="/admin/:pane?/:id?" component={AdminView} />
      <Route component={NotFound} />
    </Switch>
  );
}

/** Catches a view that fails to load, as when an upgrade has replaced the scripts it asks for. */
class ErrorBoundary extends Component<{ children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError = () => ({ hasFailed: true });

  override render() {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Empty
        icon="alert"
        title="This view could not be shown"
        action={<button onClick={() => location.reload()}>Reload</button>}
      >
        The connection may have dropped, or Skillog was upgraded while this page was open.
      </Empty>
    );
  }
}

const THEME_KEY = 'skillog.theme';
const root = document.documentElement;

export function applySavedTheme(): void {
  const theme = localStorage.getItem(THEME_KEY);
  if (theme === null) delete root.dataset.theme;
  else root.dataset.theme = theme;
}

/** Toggles light and dark. Choosing the system's theme clears the saved choice. */
function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (next === system) localStorage.removeItem(THEME_KEY);
  else localStorage.setItem(THEME_KEY, next);
  applySavedTheme();
}
