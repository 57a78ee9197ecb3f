import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { cloudEventOf, JournalFold, MAX_LABELS } from '#domain';
import { CommitDraft } from '#journal';
import { MAX_VALUE_BYTES } from '#log';

/** A commit takes one more command while it has fewer than 500 events, and a command deletes at most 1,000 skills. */
const MOST_DELETIONS = 1500;
const ORG = 'o'.repeat(64);

const bytesOf = (value: object) => Buffer.byteLength(JSON.stringify(value));
const identity = () => ({
  skillId: randomUUID(),
  slug: 's',
  version: 1,
  origin: 'custom',
  ownerId: null,
  workspaceId: null,
});
const text = (template = '') => ({
  name: '',
  description: '',
  template,
  inputSchema: {},
  defaultParams: {},
  strict: false,
});
const created = (skill: object, template?: string) => ({
  type: 'SkillCreated',
  data: { ...skill, enabled: true, createdBy: 'a', createdAt: 't' },
  text: text(template),
});

function commit(fold: JournalFold, events) {
  const draft = new CommitDraft(ORG, fold.org(ORG).chain.head, randomUUID(), new Date().toISOString());
  draft.add(
    draft.place(
      events.map((event) => ({ commandId: 'c', actor: 'a', ...event })),
      () => '',
    ),
  );
  return draft.encode();
}

/** Applies a commit of the events and one skill, whose template fills the record to the journal's last byte. */
function applyLargest(fold: JournalFold, events: object[]) {
  const withTemplate = (length: number) => commit(fold, [...events, created(identity(), 'x'.repeat(length))]);
  const record = withTemplate(MAX_VALUE_BYTES.journal - withTemplate(0).length);
  expect(record).toHaveLength(MAX_VALUE_BYTES.journal);
  return fold.apply(0, record);
}

it('the largest event fits its topic', () => {
  const { commit, bodies } = applyLargest(new JournalFold(1), []).record;
  const [event] = commit.events;
  const bytes = bytesOf(cloudEventOf(randomUUID(), ORG, event, bodies.get(event.body)));
  expect(bytes).toBeGreaterThan(MAX_VALUE_BYTES.journal - 1024);
  expect(bytes).toBeLessThan(MAX_VALUE_BYTES.events);
});

it('the model record of the largest commit fits its topic, even if the commit deletes many labelled skills', () => {
  const fold = new JournalFold(1);
  const skills = Array.from({ length: MOST_DELETIONS }, identity);
  const names = Array.from({ length: MAX_LABELS }, (_, i) => i.toString(36));
  for (const skill of skills) {
    const labelled = names.map((label) => ({ type: 'LabelSet', data: { ...skill, label }, text: text() }));
    fold.apply(0, commit(fold, [created(skill), ...labelled]));
  }
  const labels = Object.fromEntries(names.map((name) => [name, 1]));
  const { rows } = applyLargest(
    fold,
    skills.map((skill) => ({ type: 'SkillTombstoned', data: { ...skill, labels } })),
  );
  const bytes = bytesOf({ journalId: randomUUID(), offset: Number.MAX_SAFE_INTEGER, org: ORG, rows });
  expect(bytes).toBeGreaterThan(MAX_VALUE_BYTES.journal);
  expect(bytes).toBeLessThan(MAX_VALUE_BYTES.model);
});
