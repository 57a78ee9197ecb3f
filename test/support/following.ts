import { expect, vi } from 'vitest';
import { type Http, listAll, ok } from './http.js';

export const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

const bySlug = (skills) => Object.fromEntries(skills.map(({ slug, template }) => [slug, template]));

/** Slugs with their templates. */
export const sharedBy = async (admin: Http) => bySlug(await listAll(admin, '/api/skills?scope=global&origin=custom'));
export const arrivedAt = async (admin: Http) => bySlug(await listAll(admin, '/api/skills?origin=marketplace'));

export const expectArrived = (admin: Http, expected: object) =>
  eventually(async () => expect(await arrivedAt(admin)).toEqual(expected));

export const statusOf = async (admin: Http) => (await ok(admin.get('/api/subscriptions'))).items[0];

export const expectStatus = (admin: Http, expected: object) =>
  eventually(async () => expect(await statusOf(admin)).toMatchObject(expected));

/** Each skill arrived once, and then only ever moved forward through its publisher's versions. */
export async function expectNothingDoubled(admin: Http) {
  const versions = new Map<string, number>();
  for (const { type, data } of await listAll(admin, '/api/events')) {
    if (data.source === undefined || type === 'SkillTombstoned') continue;
    expect(versions.has(data.source.skillId)).toBe(type !== 'SkillCreated');
    expect(data.source.version).toBeGreaterThan(versions.get(data.source.skillId) ?? 0);
    versions.set(data.source.skillId, data.source.version);
  }
  expect(versions.size).toBeGreaterThan(0);
}
