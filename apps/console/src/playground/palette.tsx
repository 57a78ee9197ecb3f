import type { PaletteItem } from '#client';
import { ScopeBadge } from '../skills/badges.js';
import type { usePalette } from './use-palette.js';

export const PALETTE_ID = 'palette';
export const rowId = ({ slug }: PaletteItem) => `palette-${slug}`;

const keepInView = (row: HTMLElement | null) => row?.scrollIntoView({ block: 'nearest' });

interface Props extends ReturnType<typeof usePalette> {
  active: PaletteItem | undefined;
  onChoose: (item: PaletteItem) => void;
}

export function Palette({ rows, active, hasMore, isLoading, error, onChoose }: Props) {
  const whyEmpty =
    error?.message ?? (isLoading ? 'Searching…' : 'No skill matches. This would be sent as an ordinary message.');
  return (
    // A click must leave the focus in the message box.
    <div className="palette card" onMouseDown={(event) => event.preventDefault()}>
      {rows.length > 0 && (
        <ul id={PALETTE_ID} role="listbox" aria-label="Skills" tabIndex={0}>
          {rows.map((item) => (
            <li
              key={item.slug}
              id={rowId(item)}
              role="option"
              aria-selected={item === active}
              ref={item === active ? keepInView : null}
              onClick={() => onChoose(item)}
            >
              <span className="slug">/{item.slug}</span>
              <span className="muted clipped">{item.description || item.name}</span>
              <ScopeBadge skill={item} />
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
