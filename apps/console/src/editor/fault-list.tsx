import { useState } from 'react';
import { Notice } from '../ui/layout.js';
import { describeFault } from '../ui/messages.js';
import { pluralize } from '../ui/text.js';
import type { Diagnostic } from './decorations.js';

const SHORT_LIST = 5;

interface Props {
  tone: Diagnostic['tone'];
  diagnostics: Diagnostic[];
  onPick: (diagnostic: Diagnostic) => void;
}

/** Lists the first few errors or warnings of a draft. Each is a button that leads to its line or field. */
export function FaultList({ tone, diagnostics, onPick }: Props) {
  const [isWhole, setWhole] = useState(false);
  const all = diagnostics.filter((diagnostic) => diagnostic.tone === tone);
  if (all.length === 0) return null;
  const noun = tone === 'danger' ? 'error' : 'suggestion';
  return (
    <Notice tone={tone}>
      <strong>{pluralize(all.length, noun)}</strong>
      <ul className="faults" aria-label={`The ${noun}s`}>
        {(isWhole ? all : all.slice(0, SHORT_LIST)).map((diagnostic, index) => (
          <li key={index}>
            <button type="button" className="inline" onClick={() => onPick(diagnostic)}>
              {sentenceOf(diagnostic)}
            </button>
          </li>
        ))}
      </ul>
      {all.length > SHORT_LIST && (
        <button type="button" className="inline" onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show all ${all.length}`}
        </button>
      )}
    </Notice>
  );
}

/** Advice about a parameter names it in its message, and so needs no place before it. */
export const sentenceOf = ({ path = '', line, message }: Diagnostic): string =>
  describeFault({ path: message.startsWith('The parameter') ? '' : path, line, message });

/** Focuses the control inside `editor` whose `data-path` names most of `path`. */
export function goToField(editor: HTMLElement | null, path: string): void {
  const controls = Array.from(editor?.querySelectorAll<HTMLElement>('[data-path]') ?? []);
  const lengthOf = ({ dataset }: HTMLElement) => dataset.path?.length ?? 0;
  const control = controls
    .filter((it) => path.startsWith(it.dataset.path ?? '') && /^($|[.[])/.test(path.slice(lengthOf(it))))
    .sort((a, b) => lengthOf(a) - lengthOf(b))
    .at(-1);
  control?.focus({ preventScroll: true });
  control?.scrollIntoView({ block: 'center' });
}
