import { expect, it } from 'vitest';
import { type Http, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { addWebhook, answers, LOOPBACK_HOOKS, neverAnswers, PATIENTLY, startReceiver } from '../support/receiver.js';
import type { RunningServer, ServerOptions } from '../support/server.js';
import { describeKafka } from './broker.js';
import { cluster } from './cluster.js';

const CAUGHT_UP = { state: 'ok', behind: 0 };

const isSending = async ({ operator }: RunningServer) =>
  /^skillog_webhooks_served\S* 1$/m.test((await operator.get('/metrics')).text);

/** A first registry that is sending to a webhook, and has delivered the skill `one`. */
async function sendingRegistry(options: ServerOptions = {}) {
  const kafka = cluster();
  const start = (more: ServerOptions = {}) => kafka.start(['registry'], { args: LOOPBACK_HOOKS, ...more });
  const [first, receiver] = [await start(options), await startReceiver()];
  const { admin } = await createOrg(first.operator);
  const hook = await addWebhook(admin, receiver.url);
  await createSkill(admin, 'one');
  await hook.until(CAUGHT_UP);
  const slugs = () => receiver.deliveries.map(({ body }) => body.data.slug);
  return { start, first, admin, receiver, hook, slugs };
}

describeKafka('webhooks on Kafka', () => {
  it('come once from three registries, as the `events` topic has them, with one status', async () => {
    const { start, openLog } = cluster();
    const roles = [['registry', 'projector'], ['registry'], ['registry']];
    const servers = await Promise.all(roles.map((each) => start(each, { args: LOOPBACK_HOOKS })));
    const [{ admin }, receiver] = [await createOrg(servers[0].operator), await startReceiver()];
    const admins: Http[] = servers.map(({ url }) => admin.at(url));
    const hook = await addWebhook(admin, receiver.url);
    for (let i = 0; i < 30; i++) await createSkill(admins[i % 3], `skill-${i}`, { scope: 'global' });
    await hook.until(CAUGHT_UP);
    expect(receiver.seqs()).toEqual(await hook.due());
    expect((await Promise.all(servers.map(isSending))).filter(Boolean)).toHaveLength(1);

    const { values } = await openLog();
    const published = async () => (await values('events')).slice(hook.seq).map((value) => JSON.parse(value));
    const sent = receiver.deliveries.map(({ body: { commithash, commitnumber, ...event } }) => event);
    await expect.poll(published, PATIENTLY).toEqual(sent);

    receiver.reply = answers(502);
    await ok(admin.put('/api/workspaces/ops', {}));
    await hook.until({ state: 'failing', behind: 1, lastError: 'The receiver answered 502.' });
    for (const other of admins) expect(await hook.status(other)).toEqual(await hook.status());
  });

  it('go on from a registry with an empty folder after kill -9, at the event that was under way', async () => {
    const { start, first, admin, receiver, hook, slugs } = await sendingRegistry({ ownProcess: true });
    receiver.reply = neverAnswers;
    for (const slug of ['two', 'three']) await createSkill(admin, slug);
    await receiver.until(2);
    await first.stop('SIGKILL');
    receiver.reply = answers(200);
    await hook.until(CAUGHT_UP, admin.at((await start()).url));
    expect(slugs()).toEqual(['one', 'two', 'two', 'three']);
  });

  it('repeat nothing when their registry stops in order', async () => {
    const { start, first, admin, hook, slugs } = await sendingRegistry();
    const other = admin.at((await start()).url);
    await first.stop();
    await createSkill(other, 'two');
    await hook.until(CAUGHT_UP, other);
    expect(slugs()).toEqual(['one', 'two']);
  });

  it('leave a frozen registry, which sends nothing when it wakes', async () => {
    const { start, first, admin, hook, slugs } = await sendingRegistry({ ownProcess: true });
    const other = admin.at((await start()).url);
    first.child.kill('SIGSTOP');
    await createSkill(other, 'two');
    await hook.until(CAUGHT_UP, other);
    first.child.kill('SIGCONT');
    await createSkill(admin, 'three');
    await hook.until(CAUGHT_UP);
    await expect.poll(() => isSending(first), PATIENTLY).toBe(false);
    expect(slugs()).toEqual(['one', 'two', 'three']);
  });
});
