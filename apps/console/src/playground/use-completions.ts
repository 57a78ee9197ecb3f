import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type PaletteItem, parseCall, parseSlash } from '#client';
import { useSession } from '../session/session.js';

const MAX_ROWS = 20;
const SLUG_SO_FAR = /^\/([\p{L}\p{N}-]*)$/u;
const LABEL_SO_FAR = /^(\/[^\s@]+)@([\w.-]*)$/;

/** A command that can be called, and the version that it gets. */
export interface Row {
  /** The command without its slash, as in `translate` or `translate@beta`. */
  command: string;
  description: string;
  skill: PaletteItem;
  version: number;
}

export interface Completions {
  kind: 'Skills' | 'Labels';
  /** The commands that could complete the text. */
  rows: Row[];
  /** The command that the text calls as it is. */
  called: Row | undefined;
  /** Whether the text is a command that may not be finished yet. */
  isTyping: boolean;
  isLoading: boolean;
  hasMore: boolean;
  /** A sentence for when nothing matches. */
  whyNone: string;
  error: Error | null;
}

/** Searches skills while a `/slug` is being typed, and that skill's labels after an `@`. */
export function useCompletions(workspaceId: string, text: string): Completions {
  const [, beforeLabel, labelSoFar] = LABEL_SO_FAR.exec(text) ?? [];
  const slash = parseSlash(beforeLabel ?? text);
  const label = labelSoFar?.toLowerCase() ?? slash?.label;
  const skills = useSkillRows(workspaceId, SLUG_SO_FAR.exec(text)?.[1]?.toLowerCase(), slash?.slug);
  const skill = skills.called?.skill;
  const labels = useLabelRows(label === undefined ? undefined : skill);
  if (label === undefined) return skills;

  const isTyping = labelSoFar !== undefined;
  if (skill === undefined) return { ...skills, rows: [], isTyping };
  const typed = `${skill.slug}@${label}`;
  const matching = labels.rows.filter(({ command }) => command.startsWith(typed));
  return {
    ...labels,
    kind: 'Labels',
    rows: matching.slice(0, MAX_ROWS),
    called: matching.find(({ command }) => command === typed),
    isTyping,
    hasMore: matching.length > MAX_ROWS,
    whyNone: `/${skill.slug} has no ${labels.rows.length === 0 ? 'labels' : 'such label'}.`,
  };
}

function useSkillRows(workspaceId: string, slugSoFar: string | undefined, slug: string | undefined): Completions {
  const { api } = useSession();
  const q = slugSoFar ?? slug;
  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: ['palette', workspaceId, q],
    queryFn: () => api.calls.palette(workspaceId, { q, pageSize: MAX_ROWS }).page(),
    enabled: q !== undefined,
    placeholderData: keepPreviousData,
  });
  const rows = (data?.items ?? [])
    // While a search loads, old results that do not match are hidden so Enter cannot choose one.
    .filter(({ slug }) => !isPlaceholderData || slug.startsWith(q ?? ''))
    .map((skill) => ({
      command: skill.slug,
      description: skill.description || skill.name,
      skill,
      version: skill.version,
    }));
  // A command may also be a skill's name, as `/git:commit` is.
  const call = parseCall(`/${q ?? ''}`, data?.items ?? []);
  const calledSlug = call && 'skillCall' in call ? call.skillCall.slug : undefined;
  return {
    kind: 'Skills',
    rows,
    called: rows.find(({ command }) => command === calledSlug),
    isTyping: slugSoFar !== undefined,
    isLoading: isPending || isPlaceholderData,
    hasMore: Boolean(data?.next),
    whyNone: 'No skill matches.',
    error,
  };
}

function useLabelRows(skill: PaletteItem | undefined) {
  const { api } = useSession();
  const { data, error, isPending } = useQuery({
    queryKey: ['labels', skill?.id],
    queryFn: async () => (await api.skills.get(skill?.id ?? '')).labels,
    enabled: skill !== undefined,
    gcTime: 0,
  });
  const rows = Object.entries(data ?? {})
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([label, version]): Row[] =>
      skill ? [{ command: `${skill.slug}@${label}`, description: `Version ${version}`, skill, version }] : [],
    );
  return { rows, error, isLoading: isPending };
}
