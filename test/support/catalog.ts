import { hash } from 'node:crypto';
import { fileEntryOf, SkillogClient } from '#client';
import { Http, ok } from './http.js';
import { createOrg, draft } from './org.js';

export const digestOf = (bytes: Uint8Array) => `sha256:${hash('sha256', bytes)}`;

/** A new org with a catalog of `general`. `anyone` has no key, and its paths start at the index's folder. */
export async function createCatalog(operator: Http) {
  const org = await createOrg(operator);
  const { id, url } = await ok(org.admin.post('/api/catalogs', { workspaceId: 'general' }));
  const anyone = new Http(`${url}/.well-known/agent-skills/`);
  const client = new SkillogClient({ url: org.admin.url, key: org.admin.key! });

  /** Creates a global skill. A file whose path ends in `.sh` is executable. */
  async function upload(slug: string, folder: Record<string, Buffer>) {
    const entries = Object.entries(folder).map(([path, bytes]) => fileEntryOf(path, bytes, path.endsWith('.sh')));
    const body = { ...draft(slug), scope: 'global', files: await Promise.all(entries) } as const;
    return client.skills.create(body, { contents: Object.values(folder) });
  }

  const index = async () => (await ok(anyone.get('index.json'))).skills;
  const download = async (path: string) => Buffer.from(await (await fetch(anyone.url + path)).arrayBuffer());
  return { org, admin: org.admin, client, id, url, anyone, upload, index, download };
}
