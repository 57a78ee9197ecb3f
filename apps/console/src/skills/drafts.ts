import { useQuery } from '@tanstack/react-query';
import { servedVersion, type Skill } from '#client';
import { useSession } from '../session/session.js';

/** These change with a new version too, but need no review, and a label does not hold them back. */
export const SETTINGS = ['enabled', 'scope', 'workspaceId', 'maintainer', 'deprecated'];

const CONTENT = [
  ...(['name', 'description', 'template', 'inputSchema', 'defaultParams', 'strict'] as const),
  ...(['tags', 'frontMatter', 'files', 'original'] as const),
];

export const hasSameContent = (a: Skill, b: Skill): boolean =>
  CONTENT.every((field) => JSON.stringify(a[field] ?? null) === JSON.stringify(b[field] ?? null));

/** Whether a rule keeps the skill from being called, because no version is approved. */
export const awaitsFirstApproval = (skill: Skill): boolean => servedVersion(skill) === undefined;

export function useVersion(id: string, version: number, enabled = true) {
  const { api } = useSession();
  return useQuery({ queryKey: ['version', id, version], queryFn: () => api.versions.get(id, version), enabled });
}

/** Whether the latest content is not what calls get. A later version that only changed a setting is no draft. */
export function useHasDraft(skill: Skill): boolean {
  const { live = skill.version } = skill.labels;
  const { data } = useVersion(skill.id, live, live !== skill.version);
  return awaitsFirstApproval(skill) || (live !== skill.version && data !== undefined && !hasSameContent(data, skill));
}
