import type { Fault, JsonObject, SkillContent } from '#api';
import { isShallow } from '#journal';

const MAX_BYTES = 64 * 1024;
const MAX_DEPTH = 32;

/** The value of a front matter key. Keys are matched in any letter case, as the import reads them. */
export const frontMatterValue = ({ frontMatter = {} }: Pick<SkillContent, 'frontMatter'>, key: string): unknown =>
  Object.entries(frontMatter).find(([name]) => name.toLowerCase() === key)?.[1];

/**
 * Whether only a person may call the skill. A value that is not clearly "no" counts as "yes", and so
 * does one "yes" among several spellings of the key.
 */
export function isForPeopleOnly({ frontMatter = {} }: Pick<SkillContent, 'frontMatter'>): boolean {
  return Object.entries(frontMatter).some(
    ([key, flag]) =>
      key.trim().toLowerCase() === 'disable-model-invocation' &&
      !/^"?(false|no|off|0|)"?$/i.test(JSON.stringify(flag ?? false)),
  );
}

export function frontMatterFaults(frontMatter: JsonObject = {}): Fault[] {
  const fault = (message: string) => [{ path: 'frontMatter', message }];
  if (!isShallow(frontMatter, MAX_DEPTH)) return fault(`is nested over ${MAX_DEPTH} levels deep; flatten it`);
  const bytes = Buffer.byteLength(JSON.stringify(frontMatter));
  if (bytes > MAX_BYTES) return fault(`has ${bytes} bytes as JSON; shorten it to at most ${MAX_BYTES}`);
  const own = Object.keys(frontMatter).filter((key) => /^(name|description)$/i.test(key.trim()));
  return own.flatMap((key) => fault(`cannot hold \`${key}\`, which is a field of the skill itself`));
}
