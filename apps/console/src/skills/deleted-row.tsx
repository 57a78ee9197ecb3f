import { Link } from 'wouter';
import type { Skill } from '#client';
import { readsAll } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { RestoreButton } from '../skill/restore.js';
import { CodeBlock, Time } from '../ui/text.js';
import { ScopeBadge } from './badges.js';

/** Only admins and auditors can open a deleted skill, so each row holds what tells it from others of its slug. */
export function DeletedRow({ skill }: { skill: Skill }) {
  const { me } = useSession();
  return (
    <li className="skill-row">
      <div className="summary">
        <div className="row">
          <span className="slug">/{skill.slug}</span>
          {skill.name !== skill.slug && <span className="clipped">{skill.name}</span>}
        </div>
        <p className="muted clipped">{skill.description}</p>
        <p className="small muted">
          Deleted by {skill.deletedBy} on {skill.deletedAt && <Time value={skill.deletedAt} />} · Created by{' '}
          {skill.createdBy}
        </p>
      </div>
      <ScopeBadge skill={skill} />
      <span className="small muted">
        {skill.origin} · v{skill.version}
      </span>
      <div className="control">
        <RestoreButton skill={skill} aria-label={`Restore /${skill.slug}`} />
      </div>
      <details className="last-text">
        <summary className="small">Show its text</summary>
        <div className="stack tight">
          <CodeBlock text={skill.template} />
          {readsAll(me) && <Link to={`/skills/${skill.id}/versions/${skill.version}`}>Open its history</Link>}
        </div>
      </details>
    </li>
  );
}
