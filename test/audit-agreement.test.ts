import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Verifier } from '#journal';
import { Replayer } from '../apps/cli/src/audit/replayer.js';
import { cliOf } from './support/cli.js';
import { listAll, ok } from './support/http.js';
import { createOrg, draft } from './support/org.js';
import { startServer, tempDir } from './support/server.js';

const SCOPES = [{ scope: 'personal' }, { scope: 'global' }, { scope: 'workspace', workspaceId: 'general' }];
const SLUGS = ['a', 'a-b', 'ab', 'b'];
const LABELS = ['live', 'beta'];
const pick = (list, dice) => list[dice % list.length];

/** Each takes a skill that was once created, as it was last seen. Many are refused, which must change nothing. */
const COMMANDS = {
  create: ({ admin, member }, _, dice) =>
    dice % 5 < 2
      ? member.post('/api/skills', draft(pick(SLUGS, dice)))
      : admin.post('/api/skills', draft(pick(SLUGS, dice), pick(SCOPES, dice))),
  patch: (_, { author, path }, dice) => author.patch(path, { template: `${dice} {{input}}`, enabled: dice % 4 > 0 }),
  move: (_, { author, path }, dice) => author.patch(path, pick(SCOPES, dice)),
  label: (_, { author, path, version }, dice) =>
    author.put(`${path}/labels/${pick(LABELS, dice >> 4)}`, { version: 1 + (dice % version) }),
  unlabel: (_, { author, path, labels }, dice) =>
    author.delete(`${path}/labels/${pick(Object.keys(labels), dice) ?? 'live'}`),
  rollback: (_, { author, path, version }, dice) => author.post(`${path}/rollback`, { version: 1 + (dice % version) }),
  delete: ({ admin }, { path }) => admin.delete(path),
  restore: ({ admin }, { path }) => admin.post(`${path}/restore`),
  erase: ({ admin }, { path, version }, dice) =>
    admin.post(`${path}/erase`, { versions: [1 + (dice % version)], reason: 'Asked for' }),
  removeMember: ({ admin }) => admin.delete('/api/members/ana'),
};

const name = fc.constantFrom(...Object.keys(COMMANDS), 'create', 'patch', 'patch', 'label', 'restore');
const dice = fc.noBias(fc.nat(9999));
/** The commands of a round are sent at once. */
const rounds = fc.array(fc.array(fc.tuple(name, dice, dice), { minLength: 1, maxLength: 4 }), {
  minLength: 30,
  maxLength: 40,
});

const skillsOf = async (admin, query = '') =>
  (await listAll(admin, `/api/skills${query}`)).filter(({ origin }) => origin !== 'builtin');

const BLANK = { name: '', description: '', template: '', inputSchema: {}, defaultParams: {}, strict: false };

/** Runs the rounds, and notes what the server answered at the time: whole lists, and single skills by their `seq`. */
async function play(org, rounds) {
  const { admin } = org;
  const users = { admin, member: await org.addMember('ana') };
  const known = new Map();
  const [lists, saved, succeeded] = [new Map(), [], []];

  for (const round of [[['create', 0, 0]], ...rounds]) {
    const sending = round.map(async ([name, which, dice]) => {
      const skill = pick([...known.values()], which);
      const target = skill && {
        ...skill,
        path: `/api/skills/${skill.id}`,
        author: skill.ownerId === 'ana' ? users.member : admin,
      };
      const { status, body, headers } = await COMMANDS[name](users, target, dice);
      expect(status).toBeLessThan(500);
      if (status >= 300) return undefined;
      const { warnings, ...answer } = body ?? {};
      if (body) saved.push({ seq: Number(headers.get('Skillog-Seq')), answer });
      return name;
    });
    const done = await Promise.all(sending);
    succeeded.push(...done);
    const skills = await skillsOf(admin);
    lists.set((await ok(admin.get('/api/audit/head'))).seq, skills);
    for (const skill of skills) known.set(skill.id, skill);
    if (done.includes('removeMember')) users.member = await org.addMember('ana');
  }
  return { lists, saved, succeeded };
}

function replay(bytes, at) {
  const replayer = new Replayer(at);
  const verifier = new Verifier(undefined, (commit, bodies) => replayer.apply(commit, bodies));
  verifier.push(bytes);
  expect([verifier.end().ok, replayer.obstacle]).toEqual([true, undefined]);
  return replayer.skills();
}

test('at every seq, asOf, the offline replay and what the server answered at the time agree', async () => {
  const server = await startServer({ args: ['--rate-limit', '0'] });
  const cli = cliOf({ cwd: tempDir() });
  const exercised = new Set();

  const agree = async (rounds) => {
    const org = await createOrg(server.operator);
    const { lists, saved, succeeded } = await play(org, rounds);
    for (const name of succeeded) exercised.add(name);
    const bytes = Buffer.from((await org.admin.get('/api/audit/export')).text);
    const erasures = await listAll(org.admin, '/api/events?type=SkillErased');
    const erased = erasures.flatMap(({ data }) => data.versions.map((version) => `${data.skillId} ${version}`));
    const today = (skill) =>
      erased.includes(`${skill.id} ${skill.version}`) ? { ...skill, ...BLANK, erased: true } : skill;

    const last = (await ok(org.admin.get('/api/audit/head'))).seq;
    for (let seq = 0; seq <= last; seq++) {
      const asOf = await skillsOf(org.admin, `?asOf=${seq}`);
      expect(replay(bytes, seq), `replay at ${seq}`).toEqual(asOf);
      if (lists.has(seq)) expect(asOf, `the list at ${seq}`).toEqual(lists.get(seq).map(today));
      for (const { answer } of saved.filter((write) => write.seq === seq)) {
        expect(asOf, `the answer at ${seq}`).toContainEqual(today(answer));
      }
    }
    const at = String(last >> 1);
    const items = await skillsOf(org.admin, `?asOf=${at}`);
    expect(await cli.with({ input: bytes }).json('audit', 'replay', '-', '--at', at)).toEqual({ items });
  };

  // Races make a failure hard to repeat, so shrinking it would only take time.
  await fc.assert(fc.asyncProperty(rounds, agree), { numRuns: 6, endOnFailure: true });
  expect([...exercised]).toEqual(expect.arrayContaining(Object.keys(COMMANDS)));
});
