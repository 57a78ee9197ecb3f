import { randomBytes, randomUUID } from 'node:crypto';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { CommitDraft, hashLine } from '#journal';

const SKILLS = 5000;
const SENTENCE = 'Review the text below for tone, clarity and accuracy, and answer in the reader’s language. ';
const INPUT_SCHEMA = {
  type: 'object',
  properties: {
    input: { type: 'string', description: 'The text to work on' },
    tone: { type: 'string', enum: ['formal', 'friendly'], description: 'How the answer should sound' },
  },
  required: ['input'],
};

export const textOf = ({ slug, version }) => ({
  name: slug,
  description: `Reviews a text the way ${slug} asks for`,
  template: `${SENTENCE.repeat(1 + (version % 7))}Be {{tone}}.\n\n{{input}}`,
  inputSchema: INPUT_SCHEMA,
  defaultParams: { tone: 'formal' },
  strict: false,
});

/** An endless history of one org. `erased` marks an event whose body the next erasure names. */
function* history(erases) {
  yield { type: 'OrgCreated', data: { tier: 'enterprise' } };
  const skills = [];
  for (let step = 0; ; step++) {
    const slot = (step * 7919) % SKILLS;
    const dice = (Math.imul(step, 0x9e3779b1) >>> 8) % 100;
    const user = `user-${slot % 200}@example.com`;
    const skill = skills[slot];
    const whole = { enabled: true, createdBy: user, createdAt: '2026-01-01T00:00:00.000Z' };
    const patched = () => {
      skill.version++;
      return { type: 'SkillPatched', data: { ...skill, ...whole, changed: ['template'] }, text: textOf(skill) };
    };

    if (skill === undefined) {
      const placement = { ownerId: slot % 3 === 0 ? user : null, workspaceId: slot % 3 === 1 ? 'general' : null };
      skills[slot] = { skillId: randomUUID(), slug: `skill-${slot}`, version: 1, origin: 'custom', ...placement };
      yield { type: 'SkillCreated', data: { ...skills[slot], ...whole }, text: textOf(skills[slot]) };
    } else if (dice < 5) {
      skills[slot] = undefined;
      yield { type: 'SkillTombstoned', data: skill };
    } else if (dice < 10) {
      yield { type: 'MemberSet', data: { userId: user, role: 'member' } };
    } else if (dice < 25) {
      yield { type: 'LabelSet', data: { ...skill, label: 'live' }, text: textOf(skill) };
    } else if (dice < 26) {
      yield { ...patched(), erased: true };
      yield patched();
      const data = {
        skillId: skill.skillId,
        versions: [skill.version - 1],
        reason: 'Asked for',
        erases: erases.splice(0),
      };
      yield { type: 'SkillErased', data };
    } else {
      yield patched();
    }
  }
}

/** One event to a commit, which is the most work for each event. Returns the head. */
export function writeExport(path, events) {
  const file = openSync(path, 'w');
  const erases = [];
  const via = `key:${randomUUID()}`;
  let head = { n: 0, hash: null, seq: 0, time: '' };
  let unwritten = '';
  for (const { erased, ...event } of history(erases)) {
    const draft = new CommitDraft('bench', head, randomUUID(), new Date().toISOString());
    const stamped = { commandId: randomUUID(), actor: 'admin@example.com', via, ...event };
    const placed = draft.place([stamped], () => randomBytes(16).toString('base64url'));
    draft.add(placed);
    const record = draft.encode();
    const line = record.slice(0, record.indexOf('\n'));
    if (erased) erases.push(...placed.bodies.keys());
    unwritten += erased ? `${line}\n` : record;
    head = { n: draft.n, hash: hashLine(line), seq: draft.seq, time: draft.time };

    const isDone = head.seq >= events && erases.length === 0;
    if (isDone || head.n % 500 === 0) {
      writeFileSync(file, unwritten);
      unwritten = '';
    }
    if (isDone) break;
  }
  closeSync(file);
  return head;
}
