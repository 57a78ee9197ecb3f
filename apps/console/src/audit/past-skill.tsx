import { Link } from 'wouter';
import { servedVersion, type Skill } from '#client';
import { LabelBadges, ScopeBadge } from '../skills/badges.js';
import { hasSameContent, labelsNaming, useVersion } from '../skills/drafts.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { CodeBlock } from '../ui/text.js';

/** A skill as it was at some point: first the version that a bare call got, and then any draft. */
export function PastSkill({ skill }: { skill: Skill }) {
  const { id, slug, version: latest, origin, enabled } = skill;
  const served = servedVersion(skill);
  const isHeldBack = served !== undefined && served !== latest;
  const older = useVersion(id, served ?? latest, isHeldBack);
  const isErased = isHeldBack && isRefusal(older.error, 'erased');
  const shown = isHeldBack ? older.data : skill;
  const hasDraft = served === undefined || isErased || (shown !== undefined && !hasSameContent(shown, skill));
  const version = served ?? latest;
  const role = enabled ? 'which callers got' : 'which callers did not get, since the skill was disabled';
  const called = (content: Skill | undefined) => (
    <PastVersion skill={skill} version={version} role={role} content={content} />
  );
  return (
    <li>
      <details>
        <summary className="row">
          <span className="slug">/{slug}</span>
          <span className="grow muted clipped">{shown?.description}</span>
          <LabelBadges labels={labelsNaming(skill, version)} />
          {served === undefined && <span className="badge warning">not approved</span>}
          {hasDraft && <span className="badge">v{latest} was a draft</span>}
          {!enabled && <span className="badge warning">disabled</span>}
          <ScopeBadge skill={skill} />
          <span className="small muted when">
            {origin} · v{version}
          </span>
        </summary>
        <div className="stack">
          {isHeldBack && !isErased ? (
            <QueryResult query={older}>{called}</QueryResult>
          ) : (
            served !== undefined && called(isErased ? undefined : skill)
          )}
          {hasDraft && (
            <PastVersion skill={skill} version={latest} role="a draft, which a bare call did not get" content={skill} />
          )}
          <OtherLabels skill={skill} shown={hasDraft ? [version, latest] : [version]} />
        </div>
      </details>
    </li>
  );
}

/** There is no `content` if the version has been erased. */
function PastVersion(props: { skill: Skill; version: number; role: string; content: Skill | undefined }) {
  const { skill, version, role, content } = props;
  if (skill.origin === 'builtin') return <p className="muted">It has no template.</p>;
  return (
    <div className="stack tight">
      <div className="row">
        <span>
          <strong>Version {version}</strong>, {role}
        </span>
        <LabelBadges labels={labelsNaming(skill, version)} />
      </div>
      {content?.template ? (
        <CodeBlock text={content.template} />
      ) : (
        <p className="muted">{!content || content.erased ? 'Its text has been erased.' : 'It has no template.'}</p>
      )}
      <Link to={`/skills/${skill.id}/versions/${version}`}>Open version {version}</Link>
    </div>
  );
}

function OtherLabels({ skill, shown }: { skill: Skill; shown: number[] }) {
  const others = Object.entries(skill.labels).filter(([, version]) => !shown.includes(version));
  return others.map(([label, version]) => (
    <p key={label} className="muted">
      @{label} named <Link to={`/skills/${skill.id}/versions/${version}`}>version {version}</Link>.
    </p>
  ));
}
