import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { parseSlash } from '#client';
import { useSession } from '../session/session.js';

const MAX_ROWS = 20;
const SLUG_SO_FAR = /^\/([\p{L}\p{N}-]*)$/u;

/** The rows for a command that is being typed, or else the skill that the message calls. */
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
  // Until the answer is here, Enter must not choose a row that only an earlier query matched.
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
