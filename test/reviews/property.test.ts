// Random commands by random roles, checked against a model that knows nothing of labels or versions' approvals.
// Each template, description and file that is written holds a mark of its own, so any answer shows which
// writes it came from.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Answer, Http, ok } from '../support/http.js';
import { draft } from '../support/org.js';
import { createTeam } from '../support/reviews.js';
import { startServer } from '../support/server.js';
import { upload } from '../support/skill-files.js';

const { operator } = await startServer({ args: ['--rate-limit', '0'] });

const WORKSPACES = ['general', 'other'];
const PLACES = [
  ...WORKSPACES.map((workspaceId) => ({ scope: 'workspace', workspaceId })),
  ...WORKSPACES.map((maintainer) => ({ scope: 'global', maintainer })),
  { scope: 'global', maintainer: null },
  { scope: 'personal' },
];
const RULES = ['global', ...WORKSPACES];
const LABELS = ['live', 'beta'];
const SKILLS = 2;

const marksIn = (value: unknown) => JSON.stringify(value).match(/mark-\d+/g) ?? [];
const contentOf = ({ template, description, files }) => marksIn([template, description, files]).join();
const pick = <T>(list: T[], n: number) => list[n % list.length];

async function createWorld() {
  const team = await createTeam(operator, 0);
  const { admin } = team;
  for (const ws of WORKSPACES) await ok(admin.put(`/api/workspaces/${ws}`, { publishes: true }));
  for (const user of ['writer', 'second', 'third'])
    await ok(admin.put(`/api/workspaces/other/members/${user}`, { role: 'owner' }));
  await ok(admin.put('/api/workspaces/other/members/viewer', { role: 'viewer' }));
  const boss = await team.addAdmin('boss');
  const keyFrom = async (issuer: Http, body: object) => issuer.as((await ok(issuer.post('/api/keys', body))).key);
  const pipeline = (await keyFrom(boss, { service: true, name: 'pipeline' })).with({ 'on-behalf-of': 'writer' });
  /** `hands` are the people who could be behind a request with that key. */
  const actors = [
    ...['writer', 'second', 'third', 'viewer'].map((user) => ({ user, http: team[user], hands: [user, 'root'] })),
    { user: 'root', http: admin, hands: ['root'] },
    { user: 'boss', http: boss, hands: ['boss'] },
    { user: 'third', http: await keyFrom(await keyFrom(boss, { userId: 'third' }), {}), hands: ['third', 'boss'] },
    { user: 'writer', http: pipeline, hands: ['writer', 'boss'], issuer: 'boss' },
  ];
  const catalog = new Http(
    `${(await ok(admin.post('/api/catalogs', { workspaceId: 'general' }))).url}/.well-known/agent-skills/`,
  );
  return { admin, viewer: team.viewer, actors, catalog };
}

class Model {
  readonly rules = { global: 0, general: 0, other: 0 };
  /** By id: the skill as an admin last read it, its content by version, and the approvals that each content has. */
  readonly skills = new Map<string, { now; contents: Map<number, string>; approvals: Map<string, number> }>();
  readonly reviews: { id: string; skillId: string; content: string; involved: string[]; approvers: Set<string> }[] = [];
  readonly writersByMark = new Map<string, string[]>();

  newMark({ user, issuer }: { user: string; issuer?: string }) {
    const mark = `mark-${this.writersByMark.size}`;
    this.writersByMark.set(mark, [user, issuer ?? user]);
    return mark;
  }

  see(now) {
    const skill = this.skills.get(now.id) ?? { now, contents: new Map(), approvals: new Map() };
    this.skills.set(now.id, { ...skill, now });
    skill.contents.set(now.version, contentOf(now));
  }

  needed({ scope, workspaceId, maintainer }) {
    if (scope === 'personal') return 0;
    return scope === 'workspace' ? this.rules[workspaceId] : Math.max(this.rules.global, this.rules[maintainer] ?? 0);
  }

  credit(skillId: string, content: string, approvals: number) {
    const skill = this.skills.get(skillId);
    skill.approvals.set(content, Math.max(approvals, skill.approvals.get(content) ?? 0));
  }

  setRule(name: string, approvals: number) {
    const before = [...this.skills.values()]
      .filter(({ now }) => !now.deleted)
      .map((skill) => ({ ...skill, was: this.needed(skill.now) }));
    this.rules[name] = approvals;
    for (const { now, contents, was } of before) {
      const servesLatest = was === 0 && now.enabled && now.labels.live === undefined;
      for (const version of [...Object.values<number>(now.labels), ...(servesLatest ? [now.version] : [])]) {
        if (this.needed(now) > was) this.credit(now.id, contents.get(version), this.needed(now));
      }
    }
  }

  open({ id, skillId, version }, asker: string) {
    const { now, contents } = this.skills.get(skillId);
    const [content, live] = [contents.get(version), marksIn(contents.get(now.labels.live) ?? '')];
    const isVetted = (mark: string) =>
      live.includes(mark) || this.allowed(skillId, 1).some((each) => marksIn(each).includes(mark));
    const writers = marksIn(content).flatMap((mark) => (isVetted(mark) ? [] : this.writersByMark.get(mark)));
    this.reviews.push({ id, skillId, content, involved: [asker, ...writers], approvers: new Set() });
  }

  approve(review: Model['reviews'][number], { user, hands, issuer }) {
    if (issuer || user === 'viewer' || hands.some((hand) => review.involved.includes(hand))) return;
    this.credit(review.skillId, review.content, review.approvers.add(user).size);
  }

  /** The contents of a skill that have enough approvals. */
  allowed(skillId: string, needed = this.needed(this.skills.get(skillId).now)) {
    const { contents, approvals } = this.skills.get(skillId);
    return [...contents.values()].filter((content) => (approvals.get(content) ?? 0) >= needed);
  }
}

type World = Awaited<ReturnType<typeof createWorld>>;

/** Anyone may try anything, but with even chances nearly everyone would soon be a writer, and nothing be approved. */
function likelyActors(actors: World['actors'], kind: string, skill) {
  const needsAdmin = skill?.scope === 'global' && skill.maintainer === undefined;
  const writer = skill?.ownerId ?? (needsAdmin ? 'root' : 'writer');
  const users = kind === 'approve' ? ['second', 'third', 'boss'] : [writer, writer, writer];
  return Array(4)
    .fill(users.map((id) => actors.find(({ user }) => user === id)))
    .flat();
}

/** Runs one command, and tells the model if it succeeded. `a` and `b` choose its arguments. */
async function run({ admin, actors }: World, model: Model, { kind, who, which, a, b }): Promise<Answer | undefined> {
  const skill = [...model.skills.values()][which]?.now;
  const actor = pick([...actors, ...likelyActors(actors, kind, skill)], who);
  const { http } = actor;
  const path = `/api/skills/${skill?.id}`;
  const version = Math.max(1, skill?.version - pick([0, 0, 0, 1, 2, 3, 5], a));
  const review = model.reviews.findLast(({ skillId }) => skillId === skill?.id);
  const then = async (answering: Promise<Answer>, effect: (body) => void) => {
    const answer = await answering;
    if (answer.status < 300) effect(answer.body);
    return answer;
  };

  if (skill === undefined) {
    const fields = { ...pick(PLACES, a), template: model.newMark(actor), description: model.newMark(actor) };
    return then(http.post('/api/skills', draft(`s${model.skills.size}`, fields)), (made) => model.see(made));
  }
  const commands = {
    edit: () => http.patch(path, { [pick(['template', 'description'], a)]: model.newMark(actor) }),
    upload: () => upload(http, {}, { [`${model.newMark(actor)}.txt`]: 'A file' }, skill.id),
    move: () => http.patch(path, pick(PLACES, a)),
    toggle: () => http.patch(path, { enabled: a % 4 > 0 }),
    label: () => http.put(`${path}/labels/${pick(LABELS, b)}`, { version }),
    unlabel: () => http.delete(`${path}/labels/${pick(LABELS, b)}`),
    rollback: () => http.post(`${path}/rollback`, { version }),
    delete: () => http.delete(path),
    restore: () => http.post(`${path}/restore`),
    ask: () => then(http.post(`${path}/reviews`, { version }), (opened) => model.open(opened, actor.user)),
    approve: () => review && then(http.post(`/api/reviews/${review.id}/approve`), () => model.approve(review, actor)),
    end: () => review && http.post(`/api/reviews/${review.id}/${pick(['reject', 'withdraw'], a)}`),
    rule: () => setRule(admin, model, skill.workspaceId ?? pick(RULES, a), b % 3),
  };
  const answer = await commands[skill.deleted && !['rule', 'delete'].includes(kind) ? 'restore' : kind]();
  const { status, body } = await admin.get(path);
  model.see(status === 200 ? body : { ...skill, deleted: true });
  return answer;
}

async function setRule(admin: Http, model: Model, name: string, approvals: number) {
  const answer = await admin.put(`/api/review-rules/${name === 'global' ? name : `workspaces/${name}`}`, { approvals });
  model.setRule(name, approvals);
  for (const { now } of model.skills.values())
    if (!now.deleted) model.see(await ok(admin.get(`/api/skills/${now.id}`)));
  return answer;
}

/** Checks all that a viewer can call, install or follow, and returns how many calls were served under a rule. */
async function check({ viewer, catalog }: World, model: Model) {
  const lists = [viewer.get('/api/skills'), viewer.get('/api/feed?view=published'), viewer.get('/api/feed?limit=1000')];
  const answers = [...lists, catalog.get('index.json'), catalog.get('s0.tar.gz')];
  const calls = [];
  for (const { now } of model.skills.values()) {
    const path = `/api/skills/${now.id}`;
    const pins = [{}, { label: 'beta' }, { version: now.version }, { version: Math.max(1, now.version - 1) }];
    const invoke = `/api/workspaces/${now.workspaceId ?? 'general'}/invoke`;
    calls.push(...pins.map((pin) => viewer.post(invoke, { skillCall: { slug: now.slug, ...pin } })));
    answers.push(viewer.post(`${path}/test`, {}), viewer.get(`${path}/versions`), viewer.get(`${path}/files`));
    answers.push(viewer.get(`${path}/archive?version=${now.version}`));
  }
  const ids = [...model.skills].flatMap(([id, { now }]) =>
    now.deleted || (now.ownerId ?? 'viewer') !== 'viewer' ? [] : id,
  );
  const allowedMarks = marksIn(ids.map((id) => model.allowed(id)));
  for (const { status, text } of await Promise.all([...answers, ...calls])) {
    expect(status).toBeLessThan(500);
    expect(marksIn(text).filter((mark) => !allowedMarks.includes(mark))).toEqual([]);
  }
  const called = (await Promise.all(calls)).flatMap(({ body }) => body.skill ?? []);
  for (const { id, version } of called) expect(model.allowed(id)).toContain(model.skills.get(id).contents.get(version));
  return called.filter(({ id }) => model.needed(model.skills.get(id).now) > 0).length;
}

/** Single commands, and the runs of them that chance alone would rarely give. */
const PHRASES = [
  ...['edit', 'upload', 'move', 'toggle', 'label', 'unlabel', 'rollback', 'ask', 'approve', 'end', 'rule'].map(
    (kind) => [kind],
  ),
  ['edit', 'ask', 'approve', 'approve', 'approve'],
  ['upload', 'edit', 'ask', 'edit', 'approve', 'approve', 'approve'],
  ['move', 'ask', 'approve', 'approve'],
  ['edit', 'label', 'move', 'move'],
  ['label', 'delete', 'delete', 'rule', 'restore', 'restore'],
];
const choice = fc.nat(839);
const phrase = fc
  .tuple(fc.constantFrom(...PHRASES), fc.nat(SKILLS - 1))
  .chain(([kinds, which]) =>
    fc.tuple(
      ...kinds.map((kind) =>
        fc.record({ kind: fc.constant(kind), which: fc.constant(which), who: choice, a: choice, b: choice }),
      ),
    ),
  );

it('all that a viewer can call, install or follow has enough approvals by others', { timeout: 240_000 }, async () => {
  const seen = { approved: 0, refused: 0, served: 0 };
  const rules = fc.tuple(...RULES.map(() => fc.constantFrom(1, 1, 2, 0)));
  const property = fc.asyncProperty(
    rules,
    fc.array(phrase, { minLength: 40, maxLength: 40 }),
    async (first, phrases) => {
      const [world, model] = [await createWorld(), new Model()];
      for (const [i, name] of RULES.entries()) await setRule(world.admin, model, name, first[i]);
      for (const each of phrases.flat()) {
        const answer = await run(world, model, each);
        expect(answer?.status ?? 0).toBeLessThan(500);
        if (answer?.body?.state === 'approved') seen.approved++;
        if (answer?.body?.code === 'review_required') seen.refused++;
        if (answer?.status < 300) seen.served += await check(world, model);
      }
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.REVIEW_RUNS ?? 6), unbiased: true, endOnFailure: true });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(5);
});
