import { expect, test } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { faultPaths } from '../support/problem.js';
import { startServer } from '../support/server.js';

const { operator } = await startServer();
const { admin, addMember } = await createOrg(operator);
await Promise.all(Array.from({ length: 120 }, (_, i) => createSkill(admin, `s-${i}`)));
await createSkill(admin, 's-1', { scope: 'global' });
for (const name of ['a', 'b', 'c']) {
  await Promise.all([addMember(`${name} 李`), ok(admin.put(`/api/workspaces/${name}`, {})), createOrg(operator)]);
}

const PALETTE = '/api/workspaces/general/palette';
const LISTS = ['/api/skills', '/api/members', '/api/keys', '/api/workspaces', '/api/workspaces/general/members'];
const get = (path: string) => (path.startsWith('/api/orgs') ? operator : admin).get(path);

test.each([...LISTS, PALETTE, '/api/orgs'])('the pages of %s add up to the whole', async (path) => {
  const whole = await ok(get(`${path}?limit=1000`));
  const pages = [await ok(get(`${path}?limit=2`))];
  while (pages.at(-1).next !== null) pages.push(await ok(get(`${path}?limit=2&cursor=${pages.at(-1).next}`)));
  expect(pages.length).toBeGreaterThan(1);
  expect(pages).toHaveLength(Math.ceil(whole.items.length / 2));
  expect({ items: pages.flatMap(({ items }) => items), next: null }).toEqual(whole);
});

test('a page has 100 items by default, but the palette is whole', async () => {
  expect((await ok(get('/api/skills'))).items).toHaveLength(100);
  expect((await ok(get(PALETTE))).items).toHaveLength(120);
});

test.each([
  ...['0', '1001', '-1', '1.5', '1e2', 'ten', '', '1&limit=2'].map((value) => ['limit', value]),
  ...['nonsense', '%00', 'a&cursor=b'].map((value) => ['cursor', value]),
  ['offset', '5'],
  ['__proto__', 'x'],
])('?%s=%s is refused by every list', async (name, value) => {
  for (const path of [...LISTS, PALETTE, '/api/orgs']) {
    expect(await faultPaths(get(`${path}?${name}=${value}`)), path).toEqual([name]);
  }
});
