import { expect } from 'vitest';
import { type Http, ok } from './http.js';
import { eventually } from './mcp.js';

export const usageOf = (reader: Http, skillId: string) => ok(reader.get(`/api/skills/${skillId}/usage`));

/** A skill's usage, once it shows this many calls. */
export const usageAt = (reader: Http, skillId: string, calls: number) =>
  eventually(async () => {
    const usage = await usageOf(reader, skillId);
    expect(usage.calls).toBe(calls);
    return usage;
  });
