import type { Skill } from '#client';
import { Card } from '../ui/layout.js';
import './files.css';

export function FrontMatterCard({ skill: { frontMatter = {} } }: { skill: Skill }) {
  const entries = Object.entries(frontMatter);
  if (entries.length === 0) return null;
  return (
    <Card title="Front matter" actions={<span className="small muted">Kept in SKILL.md</span>}>
      <dl className="front-matter padded mono">
        {entries.map(([key, value]) => (
          <div key={key}>
            <dt className="muted">{key}</dt>
            <dd>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
