// What this version does with a journal that a newer one has written to.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { createOrg as orgEvents, hashKey, newKey, OrgState } from '#domain';
import { BackupEncoder, Chain, CommitDraft } from '#journal';
import { auditExport } from './support/backups.js';
import { cliOf } from './support/cli.js';
import { expectArrived, expectStatus } from './support/following.js';
import { type Http, listAll, ok } from './support/http.js';
import { createOrg } from './support/org.js';
import { CONTENT, key, member, skill, TIME, workspace } from './support/scenario.js';
import { type RunningServer, startServer, tempDir } from './support/server.js';

const [adminKey, memberKey] = [1, 2].map(() => newKey('acme'));
const NEW_CONTENT = { sampling: { temperature: 0.2 } };
const NEW_DATA = { custodian: 'general' };

const patched = (id, data = {}, text = {}) => ({
  ...skill(id, { version: 2, changed: ['sampling'], ...data }, text),
  type: 'SkillPatched',
});
const deleted = (id, data = {}) => ({
  type: 'SkillTombstoned',
  data: { skillId: id, slug: id, version: 1, origin: 'custom', ownerId: null, workspaceId: null, ...data },
});
const STARRED = { ...skill('plain', {}, { template: 'A private remark' }), type: 'SkillStarred', ignorable: true };

const EVENTS = [
  ...orgEvents(new OrgState('acme'), 'enterprise', 'admin', { id: 'admin', hash: hashKey(adminKey) }),
  ...[workspace('general'), member('ana'), key(hashKey(memberKey), { userId: 'ana' })],
  ...[skill('plain'), STARRED],
  ...['edited', 'labelled', 'shared', 'synced'].map((id) => skill(id, {}, NEW_CONTENT)),
  ...[skill('rolled'), patched('rolled', {}, NEW_CONTENT)],
  skill('followed', { origin: 'marketplace' }, NEW_CONTENT),
  ...[skill('held', {}, { template: 'Before {{who}}' }), patched('held', NEW_DATA)],
  ...[skill('buried'), deleted('buried', NEW_DATA)],
];

const cwd = tempDir();
const cli = cliOf({ cwd });
let server: RunningServer, admin: Http;

beforeAll(async () => {
  const draft = new CommitDraft('acme', new Chain().head, randomUUID(), TIME);
  const signed = EVENTS.map((event) => ({ commandId: 'c', actor: 'admin', ...event }));
  draft.add(draft.place(signed, randomUUID));
  const pieces: string[] = [];
  const encoder = new BackupEncoder((piece) => void pieces.push(piece));
  encoder.start(randomUUID(), TIME);
  encoder.add('acme', draft.encode());
  encoder.end();
  writeFileSync(join(cwd, 'newer.jsonl'), pieces.join(''));
  await cli.ok('load', 'newer.jsonl', '--data', 'data');
  server = await startServer({ args: ['--data', join(cwd, 'data')] });
  admin = server.operator.as(adminKey);
});

const cliAsAdmin = () => cli.with({ env: { SKILLOG_URL: server.url, SKILLOG_KEY: adminKey } });

/** The skill's last event as it is stored, with its body. */
const lastEventOf = async (id) => (await ok(admin.get(`/api/events?skillId=${id}&order=desc&limit=1`))).items[0];

describe('an event that is safe to ignore', () => {
  test('stops no call, and is no part of any skill', async () => {
    expect((await ok(admin.invoke('/plain you'))).prompt).toBe('Hi you');
    expect(await listAll(admin, '/api/skills/plain/versions')).toHaveLength(1);
    const then = await listAll(admin, `/api/skills?origin=custom&asOf=${EVENTS.indexOf(STARRED) + 1}`);
    expect(then).toMatchObject([{ id: 'plain', template: CONTENT.template }]);
  });

  test('is shown to admins, and to no member', async () => {
    const [event] = await listAll(admin, '/api/events?type=SkillStarred');
    expect(event.data).toMatchObject(STARRED.text);
    const feed = JSON.stringify(await listAll(admin.as(memberKey), '/api/feed'));
    expect(feed).toContain('"plain"');
    expect(feed).not.toMatch(/SkillStarred|private remark/);
  });

  test('is kept with its body in an audit export, which verifies and replays, and in a backup', async () => {
    const exported = await auditExport(admin);
    expect(exported).toMatch(/"ignorable":true.*A private remark/s);
    const { items } = await cli.with({ input: exported }).json('audit', 'replay', '-');
    expect(items).toContainEqual(expect.objectContaining({ id: 'plain', template: CONTENT.template }));
    const withoutBody = exported.replace(/^.*A private remark.*\n/m, '');
    expect((await cli.with({ input: withoutBody }).run('audit', 'verify', '-')).code).not.toBe(0);
    await cli.ok('backup', 'again.jsonl', '--data', 'data');
    expect(readFileSync(join(cwd, 'again.jsonl'), 'utf8')).toContain(exported);
  });
});

describe('unknown content', () => {
  test('outlasts an edit, a disable and a move', async () => {
    for (const patch of [{ template: 'Bye {{who}}' }, { enabled: false }, { scope: 'personal' }]) {
      expect(await ok(admin.patch('/api/skills/edited', patch))).toMatchObject({ ...patch, ...NEW_CONTENT });
      expect((await lastEventOf('edited')).data).toMatchObject({ changed: Object.keys(patch), ...NEW_CONTENT });
    }
  });

  test('goes and comes back with a rollback, and shows in a diff', async () => {
    const rollBack = (version) => ok(admin.post('/api/skills/rolled/rollback', { version }));
    expect(await rollBack(1)).not.toHaveProperty('sampling');
    expect(await rollBack(2)).toMatchObject({ version: 4, ...NEW_CONTENT });
    expect((await lastEventOf('rolled')).data).toMatchObject({ changed: ['sampling'], ...NEW_CONTENT });
    expect((await ok(admin.get('/api/skills/rolled/diff'))).changed).toEqual(['sampling']);
  });

  test('is in a label, and outlasts a delete and a restore', async () => {
    await ok(admin.put('/api/skills/labelled/labels/live', { version: 1 }));
    expect(await lastEventOf('labelled')).toMatchObject({ type: 'LabelSet', data: NEW_CONTENT });
    await ok(admin.delete('/api/skills/labelled'));
    expect(await ok(admin.post('/api/skills/labelled/restore'))).toMatchObject(NEW_CONTENT);
    expect(await lastEventOf('labelled')).toMatchObject({ type: 'LabelSet', data: NEW_CONTENT });
  });

  test('is in a fork', async () => {
    const { id } = await ok(admin.post('/api/skills/followed/fork', {}));
    expect((await lastEventOf(id)).data).toMatchObject(NEW_CONTENT);
  });

  test('keeps a skill from being exported, even with --overwrite', async () => {
    const args = ['export', 'out', '--slug', 'plain', '--slug', 'shared', '--overwrite'];
    expect(await cliAsAdmin().refusal(...args)).toMatch(/refused +\/shared.*\n.*sampling.*Upgrade/);
    expect(readdirSync(join(cwd, 'out'))).toEqual(['plain']);
  });

  test('outlasts a sync of a file that lacks it', async () => {
    mkdirSync(join(cwd, 'source'));
    writeFileSync(join(cwd, 'source', 'synced.md'), 'From a file');
    await cliAsAdmin().ok('sync', 'source', '--scope', 'global', '--adopt', 'synced');
    const template = expect.stringContaining('From a file');
    expect(await ok(admin.get('/api/skills/synced'))).toMatchObject({ template, ...NEW_CONTENT });
  });

  test('keeps a skill from arriving at a follower', async () => {
    const { id, admin: follower } = await createOrg(server.operator);
    await ok(
      server.operator.post(`/api/orgs/${id}/subscriptions`, {
        url: server.url,
        key: memberKey,
        slugs: ['plain', 'shared'],
      }),
    );
    await expectStatus(follower, { refused: [{ slug: 'shared', reason: expect.stringMatching(/newer.*sampling/) }] });
    await expectArrived(follower, { plain: CONTENT.template });
  });
});

describe('unknown data', () => {
  const REFUSED = { code: 'unavailable', detail: expect.stringMatching(/newer Skillog.*custodian/) };

  test('lets a skill be called, labelled and deleted, but never rewritten', async () => {
    for (const patch of [{ template: 'Bye {{who}}' }, { enabled: false }, { scope: 'personal' }]) {
      expect((await admin.patch('/api/skills/held', patch)).body).toMatchObject(REFUSED);
    }
    expect((await admin.post('/api/skills/held/rollback', { version: 1 })).body).toMatchObject(REFUSED);
    expect((await ok(admin.invoke('/held you'))).skill.version).toBe(2);
    expect(await ok(admin.put('/api/skills/held/labels/old', { version: 1 }))).not.toHaveProperty('unknownFields');
    await ok(admin.delete('/api/skills/held'));
    expect((await admin.post('/api/skills/held/restore')).body).toMatchObject(REFUSED);
  });

  test('in a tombstone keeps the skill from being restored', async () => {
    expect((await admin.post('/api/skills/buried/restore')).body).toMatchObject(REFUSED);
  });
});
