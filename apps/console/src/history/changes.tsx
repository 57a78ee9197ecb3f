import { createPatch } from 'diff';
import { fieldTitle, type SkillDiff } from '#client';
import { isSkillMd } from '../files/file-list.js';
import { Notice } from '../ui/layout.js';
import { FileChanges } from './file-changes.js';
import { Hunks } from './hunks.js';
import './history.css';

/** `live` is the version that has that label, to be named as such if it is one of the two. */
export function Changes({ diff: whole, live }: { diff: SkillDiff; live?: number | undefined }) {
  const { from: base, diff, changes, changed, files, breaking, reasons } = whole;
  if (changed.length === 0) {
    return (
      <p className="muted">
        Versions {base} and {whole.to} are the same.
      </p>
    );
  }
  const span = base === 0 ? `added in v${whole.to}` : `v${base} → v${whole.to}`;
  const hasLostOriginal = changed.includes('original') && !files.some(({ path }) => isSkillMd(path));
  return (
    <div className="stack">
      <p>{directionOf(whole, live)}</p>
      {breaking && (
        <Notice tone="warning">
          <strong>This change can break callers:</strong> {reasons.join('; ')}
        </Notice>
      )}
      {diff !== '' && <Diff field="template" span={span} patch={diff} />}
      {changes.map(({ field, from, to }) => (
        <Diff
          key={field}
          field={field}
          span={span}
          patch={createPatch(field, base === 0 ? '' : textOf(field, from), textOf(field, to))}
        />
      ))}
      {files.length > 0 && <FileChanges files={files} span={span} />}
      {hasLostOriginal && (
        <p className="muted">
          SKILL.md is no longer the imported file. It is now written from the template and the front matter.
        </p>
      )}
    </div>
  );
}

function directionOf({ from, to }: SkillDiff, live: number | undefined): string {
  if (from === 0) {
    return `${live === undefined ? 'No version is live' : 'Nothing came before it'}, so all of version ${to} is shown as added.`;
  }
  const start = `version ${from}${from === live ? ', which is live,' : ''}`;
  const end = `${to < from ? 'the older ' : ''}version ${to}${to === live ? ', which is live now' : ''}`;
  return `From ${start} to ${end}. Lines with − are only in version ${from}, and lines with + only in version ${to}.`;
}

/** Writes a field as lines to compare. Each tag, and each key of the front matter, starts a line. */
function textOf(field: string, value: unknown): string {
  const plain = (part: unknown) => (typeof part === 'string' ? part : JSON.stringify(part, null, 2));
  if (field !== 'tags' && field !== 'frontMatter') return `${plain(value)}\n`;
  return Object.entries(value ?? {})
    .map(([key, part]) => (field === 'tags' ? `${plain(part)}\n` : `${key}: ${plain(part)}\n`))
    .join('');
}

function Diff({ field, span, patch }: { field: string; span: string; patch: string }) {
  return (
    <section className="diff" aria-label={`Changes to ${fieldTitle(field)}`}>
      <div className="diff-head row spread">
        <h3>{fieldTitle(field)}</h3>
        {span}
      </div>
      <Hunks patch={patch} />
    </section>
  );
}
