import { SkillogError } from '#client';

export const isConflict = (error: unknown): boolean =>
  error instanceof SkillogError && error.code === 'version_conflict';

/**
 * What `list` has already, or else the result of `create`, a write that only creates. So adding a member twice cannot
 * demote them, even if two admins do it at once.
 */
export async function findOrCreate<T>(
  list: AsyncIterable<T>,
  isIt: (item: T) => boolean,
  create: () => Promise<T>,
): Promise<T> {
  async function find() {
    for await (const item of list) if (isIt(item)) return item;
    return undefined;
  }
  try {
    return (await find()) ?? (await create());
  } catch (error) {
    const found = isConflict(error) ? await find() : undefined;
    if (found === undefined) throw error;
    return found;
  }
}
