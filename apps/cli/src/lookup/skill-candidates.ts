import { type Skill, SkillogError } from '#client';
import type { Session } from '../session/session.js';

const SKILL_ID = /^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|builtin-.+)$/;

/** `deleted` is those that can be restored. `ever` is the live skills or, failing those, any that was deleted. */
export type Among = 'live' | 'deleted' | 'ever';

/** The skills that have this slug or id. */
export async function candidates(session: Session, name: string, among: Among): Promise<Skill[]> {
  const { skills } = session.user;
  if (among === 'deleted') {
    const deleted = await skills.list({ deleted: true, slug: SKILL_ID.test(name) ? undefined : name }).all();
    return deleted.filter(({ id, slug }) => id === name || slug === name);
  }
  const byId = SKILL_ID.test(name) ? await skills.get(name).catch(unless('not_found')) : undefined;
  const live = byId ? [byId] : await skills.list({ slug: name }).all();
  if (live.length > 0 || among === 'live') return live;
  return (await everDeleted(session, name).catch(unless('forbidden', 'not_found'))) ?? [];
}

/** For admins. The events also know the skills that nobody can restore, such as those of a member who was removed. */
async function everDeleted({ client }: Session, name: string): Promise<Skill[]> {
  const ids = new Set<string>();
  for await (const { data } of client.events.list({ type: 'SkillTombstoned', pageSize: 1000 })) {
    if (data.slug === name || data.skillId === name) ids.add(String(data.skillId));
  }
  const skills: Skill[] = [];
  for (const id of ids) skills.push(...(await client.versions.list(id, { order: 'desc', pageSize: 1 }).page()).items);
  return skills;
}

function unless(...codes: string[]) {
  return (error: unknown): undefined => {
    if (!(error instanceof SkillogError && codes.includes(error.code))) throw error;
  };
}
