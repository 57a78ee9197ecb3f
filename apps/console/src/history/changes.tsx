import { createPatch } from 'diff';
import { fieldTitle, type SkillDiff } from '#client';
import { isSkillMd } from '../files/file-list.js';
import { Notice } from '../ui/layout.js';
import { FileChanges } from './file-changes.js';
import { Hunks } from './hunks.js';
import './history.css';

export function Changes({
  diff: { from: base, diff, changes, changed, files, breaking, reasons },
}: {
  diff: SkillDiff;
}) {
  if (changed.length === 0) return <p className="muted">These two versions are the same.</p>;
  const hasLostOriginal = changed.includes('original') && !files.some(({ path }) => isSkillMd(path));
  return (
    <div className="stack">
      {breaking && (
        <Notice tone="warning">
          <strong>This change can break callers:</strong> {reasons.join('; ')}
        </Notice>
      )}
      {diff !== '' && <Diff field="template" patch={diff} />}
      {changes.map(({ field, from, to }) => (
        <Diff
          key={field}
          field={field}
          patch={createPatch(field, base === 0 ? '' : textOf(field, from), textOf(field, to))}
        />
      ))}
      {files.length > 0 && <FileChanges files={files} />}
      {hasLostOriginal && (
        <p className="muted">
          SKILL.md is no longer the imported file. It is now written from the template and the front matter.
        </p>
      )}
    </div>
  );
}

/** Writes a field as lines to compare. Each tag, and each key of the front matter, starts a line. */
function textOf(field: string, value: unknown): string {
  const plain = (part: unknown) => (typeof part === 'string' ? part : JSON.stringify(part, null, 2));
  if (field !== 'tags' && field !== 'frontMatter') return `${plain(value)}\n`;
  return Object.entries(value ?? {})
    .map(([key, part]) => (field === 'tags' ? `${plain(part)}\n` : `${key}: ${plain(part)}\n`))
    .join('');
}

function Diff({ field, patch }: { field: string; patch: string }) {
  return (
    <section className="diff" aria-label={`Changes to ${fieldTitle(field)}`}>
      <h3>{fieldTitle(field)}</h3>
      <Hunks patch={patch} />
    </section>
  );
}
