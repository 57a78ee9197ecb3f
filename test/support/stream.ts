import { expect, onTestFinished, vi } from 'vitest';
import type { Http } from './http.js';

/** One connection to a stream of server-sent events, read as it comes and never resumed. */
export async function openStream({ url, key }: Http, path: string, headers: Record<string, string> = {}) {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const response = await fetch(url + path, {
    headers: { authorization: `Bearer ${key}`, accept: 'text/event-stream', ...headers },
    signal: leaving.signal,
  });
  expect([response.status, response.headers.get('content-type')]).toEqual([200, expect.stringMatching(/event-stream/)]);

  let text = '';
  async function read() {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) text += chunk;
  }
  const messages = () =>
    Array.from(text.matchAll(/^id: (.*)\ndata: ([^\n]*)\n\n/gm), ([, id, data]) => ({ id, ...JSON.parse(data) }));
  return {
    messages,
    /** How it ended. */
    ended: read().then(
      () => 'closed',
      () => 'broken',
    ),
    close: () => leaving.abort(),
    async untilCount(count: number) {
      await vi.waitFor(() => expect(messages().length).toBeGreaterThanOrEqual(count), { timeout: 30_000 });
      return messages();
    },
  };
}
