import { lazy } from 'react';
import { isAdmin } from '../session/rights.js';
import { useSession } from '../session/session.js';
import { SkillsView } from '../skills/skills-view.js';
import { useAddress } from './navigation.js';
import { NotFound } from './not-found.js';

const NewSkillView = lazy(() => import('../skill/new-skill-view.js'));
const SkillView = lazy(() => import('../skill/skill-view.js'));
const PlaygroundView = lazy(() => import('../playground/playground-view.js'));
const AuditView = lazy(() => import('../audit/audit-view.js'));
const AdminView = lazy(() => import('../admin/admin-view.js'));

/** The server answers with the page under each of these first segments; a new one is also listed there. */
export function View() {
  const { me } = useSession();
  const [section = 'skills', id] = useAddress().segments;
  if (section === 'skills' && id === undefined) return <SkillsView />;
  if (section === 'skills' && id === 'new') return me.readOnly ? <NotFound /> : <NewSkillView />;
  if (section === 'skills' && id !== undefined) return <SkillView key={id} id={id} />;
  if (section === 'playground') return <PlaygroundView />;
  if (section === 'audit' && isAdmin(me)) return <AuditView />;
  return section === 'admin' ? <AdminView /> : <NotFound />;
}
