import { Link } from 'wouter';
import type { Skill } from '#client';
import { LabelBadges, ScopeBadge, Shadows, StatusBadges, TagLinks, useSameSlugSkills } from './badges.js';
import { EnableSwitch } from './controls.js';

export function SkillRows({ skills }: { skills: Skill[] }) {
  const sameSlug = useSameSlugSkills(skills);
  return skills.map((skill) => (
    <li key={skill.id} className="skill-row">
      <div className="summary">
        <div className="row">
          <Link className="slug" to={`/skills/${skill.id}`}>
            /{skill.slug}
          </Link>
          {skill.name !== skill.slug && <span className="clipped">{skill.name}</span>}
          <LabelBadges labels={skill.labels} />
          <StatusBadges skill={skill} />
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
        <EnableSwitch skill={skill} />
      </div>
    </li>
  ));
}
