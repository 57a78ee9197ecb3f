import type { Fault, SkillContent } from '#api';

export const MAX_NAME_CHARACTERS = 200;
export const MAX_DESCRIPTION_CHARACTERS = 4096;
export const MAX_TEMPLATE_BYTES = 512 * 1024;

export function sizeFaults({ name, description, template }: SkillContent): Fault[] {
  const sizes = [
    { path: 'name', size: codePointsOf(name), limit: MAX_NAME_CHARACTERS, unit: 'characters' },
    { path: 'description', size: codePointsOf(description), limit: MAX_DESCRIPTION_CHARACTERS, unit: 'characters' },
    { path: 'template', size: new TextEncoder().encode(template).length, limit: MAX_TEMPLATE_BYTES, unit: 'bytes' },
  ];
  return sizes
    .filter(({ size, limit }) => size > limit)
    .map(({ path, size, limit, unit }) => ({ path, message: `has ${size} ${unit}; shorten it to at most ${limit}` }));
}

const codePointsOf = (text: string) => Array.from(text).length;
