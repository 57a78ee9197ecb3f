import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type PaletteItem, parseSlash } from '#client';
import { useSession } from '../session/session.js';
import { ScopeBadge } from '../skills/badges.js';

const MAX_ROWS = 20;
const SLUG_SO_FAR = /^\/([\p{L}\p{N}-]*)$/u;

/** Searches skills while a `/command` is being typed, and then finds the skill that it calls. */
export function usePalette(workspaceId: string, text: string) {
  const { api } = useSession();
  const typing = SLUG_SO_FAR.exec(text)?.[1]?.toLowerCase();
  const q = typing ?? parseSlash(text)?.slug;
  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: ['palette', workspaceId, q],
    queryFn: () => api.calls.palette(workspaceId, { q, pageSize: MAX_ROWS }).page(),
    enabled: q !== undefined,
    placeholderData: keepPreviousData,
  });
  // While a search loads, old results that do not match are hidden so Enter cannot choose one.
  const rows = (data?.items ?? []).filter(({ slug }) => !isPlaceholderData || slug.startsWith(q ?? ''));
  return {
    isTyping: typing !== undefined,
    isLoading: isPending || isPlaceholderData,
    hasMore: Boolean(data?.next),
    called: rows.find(({ slug }) => slug === q),
    rows,
    error,
  };
}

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
