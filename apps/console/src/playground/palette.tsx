import { ScopeBadge } from '../skills/badges.js';
import { messageOf } from '../ui/messages.js';
import type { Completions, Row } from './use-completions.js';

export const AS_ORDINARY_MESSAGE = 'This would be sent as an ordinary message.';
export const PALETTE_ID = 'palette';
export const rowId = ({ command }: Row) => `palette-${command}`;

const keepInView = (row: HTMLElement | null) => row?.scrollIntoView({ block: 'nearest' });

interface Props extends Completions {
  active: Row | undefined;
  onChoose: (row: Row) => void;
}

export function Palette({ kind, rows, active, hasMore, isLoading, error, whyNone, onChoose }: Props) {
  const whyEmpty = error ? messageOf(error) : isLoading ? 'Searching…' : `${whyNone} ${AS_ORDINARY_MESSAGE}`;
  return (
    // A click must leave the focus in the message box.
    <div className="palette card" onMouseDown={(event) => event.preventDefault()}>
      {rows.length > 0 && (
        <ul id={PALETTE_ID} role="listbox" aria-label={kind} tabIndex={0}>
          {rows.map((row) => (
            <li
              key={row.command}
              id={rowId(row)}
              role="option"
              aria-selected={row === active}
              ref={row === active ? keepInView : null}
              onClick={() => onChoose(row)}
            >
              <span className="slug">/{row.command}</span>
              <span className="muted clipped">{row.description}</span>
              <ScopeBadge skill={row.skill} />
            </li>
          ))}
        </ul>
      )}
      <p className="small muted" role="status">
        {rows.length === 0
          ? whyEmpty
          : `↑ ↓ to move · Enter or Tab to insert · Esc to close${hasMore ? ' · Type on to find more' : ''}`}
      </p>
    </div>
  );
}
