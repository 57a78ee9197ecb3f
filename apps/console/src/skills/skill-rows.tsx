import { Link } from 'wouter';
import type { Skill } from '#client';
import { canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { LabelBadges, ScopeBadge, Shadows, StatusBadges, TagLinks, useSameSlugSkills } from './badges.js';
import { AddButton, EnableSwitch } from './controls.js';

export function SkillRows({ skills, areDeleted }: { skills: Skill[]; areDeleted: boolean }) {
  const { api, me } = useSession();
  const sameSlug = useSameSlugSkills(areDeleted ? [] : skills);
  return (
    <ul className="rows" aria-label="Skills">
      {skills.map((skill) => (
        <li key={skill.id} className="skill-row">
          <div className="summary">
            <div className="row">
              {areDeleted ? (
                <span className="slug">/{skill.slug}</span>
              ) : (
                <Link className="slug" to={`/skills/${skill.id}`}>
                  /{skill.slug}
                </Link>
              )}
              {skill.name !== skill.slug && <span className="clipped">{skill.name}</span>}
              <LabelBadges labels={skill.labels} />
              {!areDeleted && <StatusBadges skill={skill} />}
              <Shadows skill={skill} sameSlug={sameSlug} />
            </div>
            <p className="muted clipped">{skill.description}</p>
            {skill.tags.length > 0 && (
              <div className="row tags">
                <TagLinks tags={skill.tags} />
              </div>
            )}
          </div>
          <ScopeBadge skill={skill} />
          <span className="small muted">
            {skill.origin}
            {skill.origin !== 'builtin' && ` · v${skill.labels.live ?? skill.version}`}
          </span>
          <div className="control">
            {!areDeleted && <EnableSwitch skill={skill} />}
            {areDeleted && canWrite(me) && (
              <AddButton aria-label={`Restore /${skill.slug}`} add={() => api.skills.restore(skill.id)}>
                Restore
              </AddButton>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
