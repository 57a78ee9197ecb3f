import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { CommitDraft, type Head, parseRecord } from '#journal';
import type { Http } from './http.js';
import { createOrg, createSkill } from './org.js';

export async function auditExport(admin: Http) {
  const { status, text } = await admin.get('/api/audit/export');
  expect(status).toBe(200);
  return text;
}

/** The records of each org in a backup, as the org's audit export would have them. */
export function recordsByOrg(file: string) {
  const orgs: Record<string, string> = {};
  let org = '';
  for (const line of readFileSync(file, 'utf8').split('\n').slice(1, -2)) {
    org = parseRecord(line)?.commit.org ?? org;
    orgs[org] = `${orgs[org] ?? ''}${line}\n`;
  }
  return orgs;
}

/** Returns what `backUp` does, run while two new orgs are written to. Its file must hold a true beginning of each. */
export async function expectBackupUnderWrites<T>(operator: Http, file: string, backUp: () => Promise<T>) {
  const orgs = await Promise.all([1, 2].map(() => createOrg(operator)));
  const exports = () => Promise.all(orgs.map(({ admin }) => auditExport(admin)));
  let isDone = false;
  const writers = orgs.map(async ({ admin }) => {
    for (let i = 0; !isDone; i++) await createSkill(admin, `skill-${i}`);
  });
  const before = await exports();
  const result = await backUp().finally(() => (isDone = true));
  await Promise.all(writers);

  const [saved, after] = [recordsByOrg(file), await exports()];
  orgs.forEach(({ id }, i) => {
    expect(saved[id].startsWith(before[i]) && after[i].startsWith(saved[id])).toBe(true);
    expect(saved[id].length).toBeGreaterThan(before[i].length);
  });
  return result;
}

/** A valid chain of an event type that no version knows. */
export function chainOf(org: string, length: number, text = 'text') {
  let head: Head = { n: 0, hash: null, seq: 0, time: '' };
  return Array.from({ length }, () => {
    const draft = new CommitDraft(org, head, randomUUID(), '2026-01-01T00:00:00.000Z');
    draft.add(draft.place([{ type: 'Novel', commandId: 'c', actor: 'a', data: {}, text: { text } }], randomUUID));
    const value = draft.encode();
    head = { n: draft.n, hash: parseRecord(value).hash, seq: draft.seq, time: draft.time };
    return value;
  });
}
