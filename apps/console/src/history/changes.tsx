import { createPatch } from 'diff';
import type { SkillDiff } from '#client';
import { Notice } from '../ui/states.js';
import { hunksOf } from './diff-lines.js';
import './history.css';

const KINDS: Partial<Record<string, string>> = { '+': 'added', '-': 'removed' };

const asText = (value: unknown) => `${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}\n`;

export function Changes({ diff: { diff, changes, changed, breaking, reasons } }: { diff: SkillDiff }) {
  if (changed.length === 0) return <p className="muted">These two versions are the same.</p>;
  return (
    <div className="stack">
      {breaking && (
        <Notice tone="warning">
          <strong>This change can break callers:</strong> {reasons.join('; ')}
        </Notice>
      )}
      {diff !== '' && <Diff field="template" patch={diff} />}
      {changes.map(({ field, from, to }) => (
        <Diff key={field} field={field} patch={createPatch(field, asText(from), asText(to))} />
      ))}
    </div>
  );
}

function Diff({ field, patch }: { field: string; patch: string }) {
  return (
    <section className="diff" aria-label={`Changes to ${field}`}>
      <h3>{field}</h3>
      {hunksOf(patch).map((lines, hunk) => (
        <div key={hunk} className="hunk mono">
          {lines.map(({ sign, number, pieces }, line) => (
            <div key={line} className={KINDS[sign]}>
              <span aria-hidden="true">{number}</span>
              <span>{sign}</span>
              <span>{pieces.map(({ text, isChanged }, piece) => (isChanged ? <b key={piece}>{text}</b> : text))}</span>
            </div>
          ))}
        </div>
      ))}
    </section>
  );
}
