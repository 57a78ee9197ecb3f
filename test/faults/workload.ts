import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { partitionOf } from '#journal';
import { type Answer, Http, listAll, ok } from '../support/http.js';
import { draft } from '../support/org.js';
import { addWebhook, answers, type Receiver, startReceiver } from '../support/receiver.js';
import { OPERATOR_KEY } from '../support/server.js';
import { PARTITIONS } from './deployment.js';
import type { Call, Hook, Probe, Restriction, View, Write } from './recording.js';
import { randomOf } from './schedule.js';

/** Shorter than some pauses, so that a retry can overtake its first attempt. */
const PATIENCE_MS = 5000;
const THINKING_MS = 150;
/** How many of the latest terms a policy keeps. */
const TERMS_KEPT = 20;
/** How many keys are issued before the oldest is revoked. */
const KEYS_KEPT = 5;
/** A restriction takes up to five requests, so its clients rest longer than the others. */
const RESTRICTION_PAUSE_MS = 400;
/** The share of its deliveries that a webhook's receiver answers with 500. */
const REFUSED_DELIVERIES = 0.01;
const RACED_SLUGS = ['a', 'b', 'c', 'd', 'e'];
const WORTH_A_RETRY = ['no_answer', 'unavailable', 'outcome_unknown'];

const eventually = <T>(attempt: () => Promise<T>) => vi.waitFor(attempt, { timeout: 180_000, interval: 250 });
const orNothing = (answer: Promise<Answer>) =>
  Promise.race([answer.catch(() => undefined), sleep(PATIENCE_MS, undefined, { ref: false })]);
const outcomeOf = (answer?: Answer) => (answer ? (answer.status < 300 ? 'ok' : answer.body.code) : 'no_answer');

const listedSkills = (http: Http) => listAll(http, '/api/skills?origin=custom');

async function callableSkills(http: Http) {
  const palette = await listAll(http, '/api/workspaces/general/palette');
  return Promise.all(palette.map(async ({ slug }) => (await ok(http.invoke(`/${slug}`))).skill));
}

interface Org {
  id: string;
  admin: Http;
  /** The highest that was acknowledged. */
  seq: number;
  receiver: Receiver;
  webhook: Awaited<ReturnType<typeof addWebhook>>;
}

/** Clients that write and call until stopped, and record what they were told. */
export class Workload {
  readonly writes: Write[] = [];
  readonly calls: Call[] = [];
  readonly restrictions: Restriction[] = [];
  readonly probes: Probe[] = [];
  private readonly orgs: Org[] = [];
  private readonly clients: Promise<void>[] = [];
  private readonly random;
  private tokens = 0;
  private isStopped = false;

  constructor(
    private readonly registries: string[],
    private readonly invocations: string[],
    seed: number,
  ) {
    this.random = randomOf(`clients ${seed}`);
  }

  /**
   * On each partition, two editors and a caller share one skill, while a second org revokes keys and a third adds
   * masking terms. In a community org, three authors race for slugs.
   */
  async start() {
    for (let partition = 0; partition < PARTITIONS; partition++) {
      const orgHere = () => this.createOrg('enterprise', (id) => partitionOf(id, PARTITIONS) === partition);
      const [org, revoking, masking] = [await orgHere(), await orgHere(), await orgHere()];
      this.repeat(this.revoker(revoking), this.termAdder(masking));
      const { id } = (await this.write(org, 'create', 'echo', true)).body;
      const edit = async () => {
        await this.write(org, 'edit', id);
        await this.call(org);
      };
      this.repeat(edit, edit, () => this.call(org));
    }
    const org = await this.createOrg('community');
    const race = async () => {
      const answer = await this.write(org, 'create', this.pick(RACED_SLUGS));
      const doomed = answer?.body.deletable?.[0]?.id;
      if (doomed) await this.write(org, 'delete', doomed);
    };
    this.repeat(race, race, race);
  }

  async stop() {
    this.isStopped = true;
    await Promise.all(this.clients);
  }

  /** Waits until every instance has caught up with one more write to each org, and asks each what it holds. */
  async views() {
    const views: View[] = [];
    for (const { id: org, admin } of this.orgs) {
      const seq = await eventually(async () => {
        const answer = await admin.put('/api/workspaces/general', { name: `last ${this.tokens++}` });
        expect(answer.status).toBe(200);
        return answer.headers.get('skillog-seq');
      });
      for (const instance of [...this.registries, ...this.invocations]) {
        const http = admin.at(instance).with({ 'skillog-min-seq': seq });
        const skillsAt = this.registries.includes(instance) ? listedSkills : callableSkills;
        await eventually(async () => {
          const skills = (await skillsAt(http)).map(({ id, slug, version }) => ({ id, slug, version }));
          const log = this.registries.includes(instance) ? await listAll(http, '/api/events') : undefined;
          const events = log?.map(({ seq, type, data }) => [seq, type, data.template]);
          views.push({ instance, org, skills, quota: (await ok(http.get('/api/quota'))).current, events });
        });
      }
    }
    return views;
  }

  /** Waits until each webhook says that it has passed every event. The checker finds out whether that is true. */
  async hooks(): Promise<Hook[]> {
    for (const { webhook } of this.orgs) await eventually(async () => expect((await webhook.status()).behind).toBe(0));
    return this.orgs.map(({ id, webhook, receiver }) => ({
      org: id,
      after: webhook.seq,
      accepted: receiver.accepted().flatMap(({ path, body }) => (path === `/${id}` ? body : [])),
    }));
  }

  private async createOrg(tier: string, suits: (id: string) => boolean = () => true) {
    const receiver = await startReceiver((...sent) => answers(this.random() < REFUSED_DELIVERIES ? 500 : 204)(...sent));
    const operator = new Http(this.registries[0], OPERATOR_KEY);
    const org = await eventually(async () => {
      let id: string;
      do id = `${tier}-${this.tokens++}`;
      while (!suits(id));
      const admin = operator.as((await ok(operator.post('/api/orgs', { id, tier, admin: 'root' }))).adminKey);
      await ok(admin.put('/api/workspaces/general', {}));
      return { id, admin, seq: 0, receiver, webhook: await addWebhook(admin, `${receiver.url}/${id}`) };
    });
    this.orgs.push(org);
    return org;
  }

  private repeat(...turns: (() => Promise<void>)[]) {
    const loop = async (turn: () => Promise<void>) => {
      for (; !this.isStopped; await sleep(this.random() * 2 * THINKING_MS)) await turn();
    };
    this.clients.push(...turns.map(loop));
  }

  private pick = <T>(choices: T[]) => choices[Math.floor(this.random() * choices.length)];

  private async write(org: Org, kind: Write['kind'], subject: string, hasKey = this.random() < 0.75) {
    const token = `write ${this.tokens++}`;
    const admin = hasKey ? org.admin.with({ 'idempotency-key': token.replace(' ', '-') }) : org.admin;
    const send = {
      create: (http: Http) => http.post('/api/skills', draft(subject, { template: token, scope: 'global' })),
      edit: (http: Http) => http.patch(`/api/skills/${subject}`, { template: token }),
      delete: (http: Http) => http.delete(`/api/skills/${subject}`),
    }[kind];
    const { answer, ...result } = await this.attempt(admin, hasKey, send);
    org.seq = Math.max(org.seq, result.seq ?? 0);
    this.writes.push({ org: org.id, kind, subject, token, ...result });
    return answer?.body && answer;
  }

  /** With an `Idempotency-Key` a write is repeated, at either registry, until it is decided. Without, it is sent once. */
  private async attempt(admin: Http, hasKey: boolean, send: (http: Http) => Promise<Answer>) {
    const start = Date.now();
    const outcomes: string[] = [];
    for (; ; await sleep(THINKING_MS)) {
      const answer = await orNothing(send(admin.at(this.pick(this.registries))));
      const outcome = outcomeOf(answer);
      outcomes.push(outcome);
      if (hasKey && WORTH_A_RETRY.includes(outcome) && !this.isStopped) continue;
      const seq = outcome === 'ok' ? Number(answer.headers.get('skillog-seq')) : undefined;
      return { answer, outcomes, seq, start, end: Date.now() };
    }
  }

  /** Each turn issues a key and revokes an older one, which the model has even if it stalled some turns ago. */
  private revoker(org: Org) {
    const keys: { id: string; key: string }[] = [];
    return async () => {
      const issued = await orNothing(org.admin.at(this.pick(this.registries)).post('/api/keys', { userId: 'root' }));
      if (outcomeOf(issued) === 'ok') keys.push(issued.body);
      if (keys.length <= KEYS_KEPT) return;
      const { id, key } = keys.shift();
      await this.restrict(org, 'revocation', id, key, (http) => http.delete(`/api/keys/${id}`));
    };
  }

  private termAdder(org: Org) {
    let terms: string[] = [];
    return async () => {
      const term = `codename${this.tokens++}x`;
      terms = [...terms, term].slice(-TERMS_KEPT);
      const policy = { terms: [{ type: 'PROJECT', terms }] };
      await this.restrict(org, 'term', term, org.admin.key, (http) => http.put('/api/dlp/policy', policy));
    };
  }

  /** Probes once before the write, repeats the write until it is decided, and then probes every instance at once. */
  private async restrict(
    org: Org,
    kind: Restriction['kind'],
    subject: string,
    key: string,
    send: (http: Http) => Promise<Answer>,
  ) {
    const probe = async (instance: string) => {
      const start = Date.now();
      const reply = await orNothing(new Http(instance, key).post('/api/dlp/mask', { text: subject }));
      const outcome = outcomeOf(reply);
      const answer = outcome === 'ok' ? { text: reply.body.text, stale: reply.body.stale } : undefined;
      this.probes.push({ org: org.id, kind, subject, outcome, answer, start, end: Date.now() });
    };
    await probe(this.pick(this.invocations));
    const { seq, start, end } = await this.attempt(org.admin.with({ 'idempotency-key': subject }), true, send);
    if (seq === undefined) return;
    this.restrictions.push({ org: org.id, kind, subject, seq, start, end });
    // The checker orders by milliseconds, and a probe in the same one might have come first.
    while (Date.now() === end) await sleep(0);
    await Promise.all(this.invocations.map(probe));
    await sleep(RESTRICTION_PAUSE_MS);
  }

  private async call(org: Org) {
    const minSeq = this.random() < 0.5 ? org.seq : undefined;
    const caller = org.admin.at(this.pick(this.invocations)).with(minSeq ? { 'skillog-min-seq': String(minSeq) } : {});
    const start = Date.now();
    const reply = await orNothing(caller.invoke('/echo'));
    const outcome = outcomeOf(reply);
    const call: Call = { org: org.id, minSeq, outcome, start, end: Date.now() };
    if (outcome === 'ok') {
      const { prompt, skill, stale } = reply.body;
      call.answer = { prompt, version: skill?.version, stale: stale && reply.headers.get('skillog-stale') === 'true' };
    }
    this.calls.push(call);
  }
}
