import { expect, it, onTestFinished, vi } from 'vitest';
import { parseRecord, partitionOf } from '#journal';
import { type Http, ok } from '../support/http.js';
import { connect, eventually, listen, MCP, TRANSPORTS } from '../support/mcp.js';
import { answersJson, startLlmServer } from '../support/llm-server.js';
import { createOrg, createSkill } from '../support/org.js';
import { describeKafka, describeOwnBroker } from '../kafka/broker.js';
import { cluster } from '../kafka/cluster.js';
import { freePort, LocalBroker } from '../kafka/local-broker.js';

const WORKSPACE = '/api/workspaces/general';
const TERMS = { terms: [{ type: 'PROJECT', terms: ['Bluebird'] }] };

/** Every org is in partition 0, so that each has the others' commits in its backlog. */
async function deploy(invocationArgs: string[][], address?: string) {
  const skillog = cluster(address);
  const [registry, projector, ...invocations] = await Promise.all([
    skillog.start(['registry']),
    skillog.start(['projector'], { ownProcess: true }),
    ...invocationArgs.map((args) => skillog.start(['invocation'], { args, ownProcess: true })),
  ]);
  let count = 0;

  /** An org with the skill /echo, and a spare key that `revoke` ends. */
  async function addOrg() {
    let id: string;
    do id = `org-${count++}`;
    while (partitionOf(id, 3) !== 0);
    const { admin } = await createOrg(registry.operator, 'enterprise', id);
    const skill = await createSkill(admin, 'echo', { scope: 'global' });
    const key = await ok(admin.post('/api/keys', { userId: 'root' }));
    const caller = admin.as(key.key).at(invocations[0].url);
    const revoke = () => ok(admin.delete(`/api/keys/${key.id}`));
    return { id, admin, caller, revoke, skill: `/api/skills/${skill.id}` };
  }
  return { skillog, projector, invocations, addOrg };
}

/** `exact`, `stale`, or the code of the refusal. */
async function verdictOf(caller: Http) {
  const { status, body, headers } = await caller.invoke('/echo hi');
  if (status !== 200) return body.code;
  expect(headers.has('skillog-stale')).toBe(body.stale);
  return body.stale ? 'stale' : 'exact';
}

const untilVerdict = (caller: Http, verdict: string) =>
  vi.waitFor(async () => expect(await verdictOf(caller)).toBe(verdict), { timeout: 90_000, interval: 50 });

describeKafka('an invocation service whose projector is down', () => {
  it('refuses an org from the moment that it has more than edits waiting, and serves the others', async () => {
    const { skillog, projector, invocations, addOrg } = await deploy([[], ['--consistency', 'eventual']]);
    const { log, values } = await skillog.openLog();
    const append = (value: string) => log.append('journal', 0, [{ key: 'k', value }]);
    const recordsOf = async (id: string) =>
      (await values('journal')).map(parseRecord).filter((record) => record?.commit.org === id);

    type Org = Awaited<ReturnType<typeof addOrg>>;
    const cases: [change: (org: Org) => Promise<unknown>, meanwhile: string, afterwards: string][] = [
      [({ revoke }) => revoke(), 'unavailable', 'unauthenticated'],
      [({ admin }) => ok(admin.put('/api/dlp/policy', TERMS)), 'unavailable', 'exact'],
      [({ admin, skill }) => ok(admin.patch(skill, { enabled: false })), 'unavailable', 'exact'],
      [({ admin, skill }) => ok(admin.patch(skill, { scope: 'personal' })), 'unavailable', 'exact'],
      [({ admin, skill }) => ok(admin.delete(skill)), 'unavailable', 'exact'],
      [({ admin, skill }) => ok(admin.patch(skill, { template: 'new', name: 'New' })), 'stale', 'exact'],
      [({ admin }) => createSkill(admin, 'another'), 'stale', 'exact'],
      [
        async ({ id }) => {
          const { commit, hash } = (await recordsOf(id)).at(-1);
          const events = [{ ...commit.events[0], seq: commit.events[0].seq + 1, type: 'SkillTeleported' }];
          await append(JSON.stringify({ ...commit, n: commit.n + 1, prev: hash, events }));
        },
        'unavailable',
        'unavailable',
      ],
      [
        async ({ id }) => {
          await append((await recordsOf(id)).at(-1).line);
          await append('garbage');
        },
        'exact',
        'exact',
      ],
    ];
    const [bystander, late, ...orgs] = await Promise.all([addOrg(), addOrg(), ...cases.map(addOrg)]);
    for (const { url } of invocations) {
      for (const { caller } of [bystander, late, ...orgs]) await untilVerdict(caller.at(url), 'exact');
    }

    await projector.stop('SIGKILL');
    for (const [i, [change, meanwhile]] of cases.entries()) {
      expect(await verdictOf(orgs[i].caller)).toBe('exact');
      await change(orgs[i]);
      expect([i, await verdictOf(orgs[i].caller)]).toEqual([i, meanwhile]);
    }

    // The fetch that is open brings only the first write, so the call arrives before the service has the second.
    invocations[0].child.kill('SIGSTOP');
    await createSkill(late.admin, 'first');
    await late.revoke();
    const verdict = verdictOf(late.caller);
    await createSkill(late.admin, 'third');
    invocations[0].child.kill('SIGCONT');
    expect(await verdict).toBe('unavailable');

    const newcomer = await addOrg();
    expect(await verdictOf(newcomer.caller)).toBe('unavailable');
    expect(await verdictOf(bystander.caller)).toBe('exact');
    await ok(bystander.caller.get('/readyz'));

    const eventual = invocations[1].url;
    await untilVerdict(orgs[0].caller.at(eventual), 'unavailable');
    const verdictsAt = (url: string) => Promise.all(orgs.map(({ caller }) => verdictOf(caller.at(url))));
    expect(await verdictsAt(eventual)).toEqual(cases.map(([, meanwhile]) => meanwhile));

    await skillog.start(['projector']);
    for (const { url } of invocations) {
      await untilVerdict(newcomer.caller.at(url), 'exact');
      expect(await verdictsAt(url)).toEqual(cases.map(([, , afterwards]) => afterwards));
    }
    expect(await ok(orgs[1].caller.invoke('/echo Bluebird'))).toMatchObject({ prompt: 'echo: [PROJECT_1]' });
  });

  it('holds a revocation on every route, in work under way and on open streams', async () => {
    const [llm, recognizer] = await Promise.all([startLlmServer(), startLlmServer()]);
    onTestFinished(() => [llm, recognizer].forEach(({ stop }) => stop()));
    const { projector, addOrg } = await deploy([['--llm-url', llm.url, '--recognizer-url', recognizer.url]]);
    const [{ admin, caller, revoke }, bystander] = await Promise.all([addOrg(), addOrg()]);
    await ok(admin.put('/api/dlp/policy', { types: { PERSON: 'mask' } }));
    await untilVerdict(bystander.caller, 'exact');
    const [earlier, newest, others] = await Promise.all([
      listen(caller),
      connect('2026-07-28', TRANSPORTS.http(caller)),
      connect('2026-07-28', TRANSPORTS.http(bystander.caller)),
    ]);
    expect(earlier.status).toBe(200);
    let finishRecognizing: () => void;
    recognizer.script = (response, request) => (finishRecognizing = () => void answersJson([])(response, request));
    const chat = { model: 'small', messages: [{ role: 'user', content: 'Hello, Ana' }] };
    const slowChat = caller.post(`${WORKSPACE}/v1/chat/completions`, chat);
    await eventually(() => expect(recognizer.received).toHaveLength(1));

    projector.child.kill('SIGSTOP');
    await revoke();
    // No request is made meanwhile, so the service has to find the revocation by itself.
    await earlier.text;
    await eventually(() => expect(newest.heard.hasEnded).toBe(true));
    finishRecognizing();

    const answers = await Promise.all([
      slowChat,
      ...['palette', 'tools?format=openai', 'v1/models', 'v1/status'].map((path) => caller.get(`${WORKSPACE}/${path}`)),
      caller.get('/api/quota'),
      caller.post('/api/dlp/mask', { text: 'hi' }),
      caller.post(`${WORKSPACE}/v1/chat/completions`, chat),
      caller.post(`${WORKSPACE}/v1/chat/completions`, { ...chat, user: 'x'.repeat(2 ** 20) }),
      caller.post(MCP, { jsonrpc: '2.0', id: 1, method: 'prompts/list' }),
      listen(caller),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 503));
    expect(llm.received).toEqual([]);

    await createSkill(bystander.admin, 'later');
    projector.child.kill('SIGCONT');
    await others.hears(1);
    await untilVerdict(caller, 'unauthenticated');
  });
});

describeOwnBroker('an invocation service whose projector and broker are down', () => {
  it('keeps to what it had read, and answers the rest as stale until --max-stale', async () => {
    const broker = new LocalBroker(await freePort());
    onTestFinished(() => broker.remove());
    await broker.start();
    const { projector, invocations, addOrg } = await deploy([[], ['--max-stale', '1']], broker.address);
    const [revoked, bystander] = await Promise.all([addOrg(), addOrg()]);
    const impatient = bystander.caller.at(invocations[1].url);
    for (const caller of [revoked.caller, bystander.caller, impatient]) await untilVerdict(caller, 'exact');

    await projector.stop('SIGKILL');
    await revoked.revoke();
    expect(await verdictOf(revoked.caller)).toBe('unavailable');
    await eventually(async () => expect((await impatient.get('/readyz')).status).toBe(503));
    expect(await verdictOf(impatient)).toBe('exact');

    broker.pause();
    const verdicts = await Promise.all([revoked.caller, bystander.caller, impatient].map(verdictOf));
    expect(verdicts).toEqual(['unavailable', 'stale', 'unavailable']);

    broker.resume();
    await untilVerdict(bystander.caller, 'exact');
    await bystander.revoke();
    expect(await verdictOf(bystander.caller)).toBe('unavailable');
  }, 300_000);
});
