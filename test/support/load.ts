import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, vi } from 'vitest';
import { type Http, listAll } from './http.js';
import { draft } from './org.js';

const CLIENTS = 8;

/**
 * Clients that each create a skill and call it, again and again on one connection, until refused a new one.
 * Node's own client is used because it never sends a request twice, and so hides no failure.
 */
export function startLoad({ url, key }: Http) {
  const acknowledged: string[] = [];
  const failures: string[] = [];

  async function run(client: number) {
    const agent = new Agent({ keepAlive: true });
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const post = (path: string, body: object) =>
      new Promise<void>((resolve, reject) => {
        const sending = request(url + path, { method: 'POST', agent, headers }, (response) => {
          // On a busy machine a call may be answered from an old model, which lacks the new skill and says so.
          const isGood = response.statusCode < 300 || 'skillog-stale' in response.headers;
          text(response).then((body) => (isGood ? resolve() : reject(new Error(body))), reject);
        });
        sending.on('error', reject).end(JSON.stringify(body));
      });
    try {
      for (let round = 0; ; round++) {
        const slug = `load-${client}-${round}`;
        await post('/api/skills', draft(slug));
        acknowledged.push(slug);
        await post('/api/workspaces/general/invoke', { message: `/${slug} hi` });
      }
    } catch (error) {
      if (error.code !== 'ECONNREFUSED') failures.push(error.message);
    } finally {
      agent.destroy();
    }
  }
  const ended = Promise.all(Array.from({ length: CLIENTS }, (_, client) => run(client)));

  return {
    acknowledged,
    failures,
    ended,
    async untilMore(writes: number) {
      const target = acknowledged.length + writes;
      await vi.waitUntil(() => acknowledged.length >= target || failures.length > 0, { timeout: 90_000, interval: 5 });
      expect(failures).toEqual([]);
    },
  };
}

/** The registry's list and the palette must both hold these skills and no other. */
export async function expectSkills(admin: Http, slugs: string[]) {
  for (const path of ['/api/skills?origin=custom', '/api/workspaces/general/palette']) {
    expect((await listAll(admin, path)).map(({ slug }) => slug).sort()).toEqual(slugs.toSorted());
  }
}
