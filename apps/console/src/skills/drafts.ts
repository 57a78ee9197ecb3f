import { useQuery } from '@tanstack/react-query';
import { servedVersion, type Skill, type SkillContent } from '#client';
import { useSession } from '../session/session.js';

/** These change with a new version too, but need no review, and a label does not hold them back. */
export const SETTINGS = ['enabled', 'scope', 'workspaceId', 'maintainer', 'deprecated'];

/** The console takes only types from the API, so it lists the fields again. The type check fails if one is missing. */
function contentTextOf(skill: Skill): string {
  const { name, description, template, inputSchema, defaultParams, strict, tags, frontMatter, files, original } = skill;
  const content = {
    name,
    description,
    template,
    inputSchema,
    defaultParams,
    strict,
    tags,
    frontMatter,
    files,
    original,
  };
  return JSON.stringify(Object.values(content satisfies Record<keyof SkillContent, unknown>));
}

export const hasSameContent = (a: Skill, b: Skill): boolean => contentTextOf(a) === contentTextOf(b);

export const labelsNaming = ({ labels }: Skill, version: number): Skill['labels'] =>
  Object.fromEntries(Object.entries(labels).filter(([, named]) => named === version));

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
