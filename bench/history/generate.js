import { randomBytes, randomUUID } from 'node:crypto';
import { CommitDraft, hashLine } from '#journal';
import { textOf } from '../audit/generate.js';

const [ORGS, SKILLS_EACH] = [10, 100];
const WHOLE = { origin: 'custom', ownerId: null, workspaceId: null, enabled: true, createdBy: 'admin@example.com' };

/** Edits of the same 1,000 skills, one event to a commit, which is the most work for each event. */
export function* recordsOf(events) {
  const orgs = Array.from({ length: ORGS }, (_, i) => ({
    id: `org-${i}`,
    head: { n: 0, hash: null, seq: 0, time: '' },
    skills: Array.from({ length: SKILLS_EACH }, (_, j) => ({ skillId: randomUUID(), slug: `skill-${j}`, version: 0 })),
  }));
  const [via, createdAt] = [`key:${randomUUID()}`, new Date().toISOString()];
  const salt = randomBytes(16).toString('base64url');

  for (let i = 0; i < events; i++) {
    const org = orgs[i % ORGS];
    const skill = org.skills[org.head.n % SKILLS_EACH];
    const versioned = () => {
      const data = { ...skill, ...WHOLE, version: ++skill.version, createdAt };
      if (skill.version === 1) return { type: 'SkillCreated', data, text: textOf(skill) };
      return { type: 'SkillPatched', data: { ...data, changed: ['template'] }, text: textOf(skill) };
    };
    const event = org.head.n === 0 ? { type: 'OrgCreated', data: { tier: 'enterprise' } } : versioned();
    // As the SDK writes, with an Idempotency-Key.
    const signed = { commandId: randomUUID(), actor: WHOLE.createdBy, via, request: randomUUID(), ...event };
    const draft = new CommitDraft(org.id, org.head, randomUUID(), new Date().toISOString());
    draft.add(draft.place([signed], () => salt));
    const value = draft.encode();
    org.head = { n: draft.n, hash: hashLine(value.slice(0, value.indexOf('\n'))), seq: draft.seq, time: draft.time };
    yield { org: org.id, value };
  }
}
