import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { ok } from './support/http.js';
import { openAiAs, says, startLlmServer } from './support/llm-server.js';
import { createOrg, createSkill } from './support/org.js';
import { refused } from './support/problem.js';
import { describeRecognizer, startRecognizer } from './support/recognizer.js';
import { startServer } from './support/server.js';

const ON = { types: { PERSON: 'mask', LOCATION: 'mask' } };

const mask = (caller, text, fields = {}) => caller.post('/api/dlp/mask', { text, ...fields });

/** Passes requests on to the recognizer and keeps their texts. While `fault` is set, that answers instead. */
async function startRelay(target: string) {
  const server = createServer((request, response) => {
    void text(request).then(async (body) => {
      relay.texts.push(JSON.parse(body).text);
      if (relay.fault) return relay.fault(response);
      const answer = await fetch(target + request.url, {
        method: 'POST',
        body,
        headers: { 'content-type': request.headers['content-type'] },
      });
      response.writeHead(answer.status).end(await answer.text());
    });
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay = { url: `http://127.0.0.1:${server.address().port}`, texts: [], fault: undefined };
  return relay;
}

describeRecognizer('with a recognizer', () => {
  let presidio, relay, upstream, server, admin;

  beforeAll(async () => {
    [presidio, upstream] = await Promise.all([startRecognizer(), startLlmServer()]);
    relay = await startRelay(presidio.url);
    server = await startServer({ args: ['--recognizer-url', relay.url, '--llm-url', upstream.url] });
  });
  afterAll(() => presidio.stop());

  beforeEach(async () => {
    ({ admin } = await createOrg(server.operator));
    await ok(admin.put('/api/dlp/policy', ON));
    Object.assign(relay, { texts: [], fault: undefined });
  });

  test('names and places are numbered, sealed and unmasked like the rest', async () => {
    const given = '🎉🎉 Ask Charles Darwin in Shrewsbury, England at ana@example.com. Charles Darwin knows.';
    const { text, sealed } = await ok(mask(admin, given));
    expect(text).toBe('🎉🎉 Ask [PERSON_1] in [LOCATION_1], [LOCATION_2] at [EMAIL_1]. [PERSON_1] knows.');
    expect((await ok(admin.post('/api/dlp/unmask', { sealed, text, reason: 'Test' }))).text).toBe(given);
    expect((await ok(mask(admin, 'Jane Austen wrote to Charles Darwin', { sealed }))).text).toBe(
      '[PERSON_2] wrote to [PERSON_1]',
    );
  });

  test('a chat is masked, defaults included, and its reply is restored', async () => {
    await createSkill(admin, 'mail', {
      template: '{{input}} ({{from}})',
      inputSchema: { type: 'object', properties: { input: { type: 'string' }, from: { type: 'string' } } },
      defaultParams: { from: 'Signed by Jane Austen' },
    });
    upstream.script = says({ content: 'Dear [PERSON_1], from PERSON_2.' });
    const messages = [{ role: 'user' as const, content: '/mail Please write to Charles Darwin today' }];
    const { choices } = await openAiAs(admin).chat.completions.create({ model: 'small', messages });
    expect(upstream.last.body.messages[0].content).toContain('Please write to [PERSON_1] today (Signed by [PERSON_2])');
    expect(choices[0].message.content).toBe('Dear Charles Darwin, from Jane Austen.');
    expect((await admin.get('/api/workspaces/general/tools')).text).not.toContain('Austen');
  });

  test('it is sent no value that Skillog found, not even one that a later message gave away', async () => {
    const contents = ['Try sunflower for Charles Darwin', 'Ask ana@example.com \ud83d', 'password: sunflower'];
    const messages = contents.map((content) => ({ role: 'user' as const, content }));
    await openAiAs(admin).chat.completions.create({ model: 'small', messages });
    expect(relay.texts.join()).toContain('Charles Darwin');
    expect(relay.texts.join()).not.toMatch(/sunflower|example/);
  });

  test('a name is found at the end of a long text, and can be blocked', async () => {
    const long = `${'The report is late again. '.repeat(1000)}Please ask Charles Darwin.`;
    expect((await ok(mask(admin, long))).text).toMatch(/again\. Please ask \[PERSON_1\]\.$/);
    await ok(admin.put('/api/dlp/policy', { types: { PERSON: 'block' } }));
    await refused(mask(admin, 'Please ask Charles Darwin.'), 422, 'dlp_blocked');
    expect((await ok(mask(admin, 'We met in England.'))).text).toBe('We met in England.');
  });

  test('it is not asked unless the policy turns a type on', async () => {
    await ok(admin.put('/api/dlp/policy', {}));
    expect((await ok(mask(admin, 'Ask Charles Darwin'))).text).toBe('Ask Charles Darwin');
    expect(relay.texts).toEqual([]);
  });

  test.each([
    ['an error', (response) => response.writeHead(500).end('{"error":"Charles Darwin"}')],
    ['no list', (response) => response.end('{}')],
    ['offsets outside the text', (response) => response.end('[{"entity_type":"PERSON","start":4,"end":99}]')],
    ['a redirect', (response) => response.writeHead(307, { location: '/analyze' }).end()],
    ['a broken connection', (response) => response.destroy()],
  ])('a request fails if the recognizer answers with %s', async (_, fault) => {
    relay.fault = fault;
    const before = upstream.received.length;
    await refused(admin.invoke('Ask Charles Darwin'), 503, 'unavailable');
    const messages = [{ role: 'user' as const, content: 'Ask Charles Darwin' }];
    await expect(openAiAs(admin).chat.completions.create({ model: 'small', messages })).rejects.toMatchObject({
      status: 503,
    });
    expect(upstream.received).toHaveLength(before);
    expect(server.output.stderr).not.toContain('Darwin');
  });

  test('a request fails if the recognizer stays silent', async () => {
    const impatient = await startServer({
      args: ['--recognizer-url', `${relay.url}/analyze`, '--recognizer-timeout', '1'],
    });
    const { admin } = await createOrg(impatient.operator);
    await ok(admin.put('/api/dlp/policy', ON));
    relay.fault = () => undefined;
    await refused(admin.invoke('Ask Charles Darwin'), 503, 'unavailable');
  });
});

test("without a recognizer, a policy that needs one fails every call, and an org's own list of names works", async () => {
  const { admin } = await createOrg((await startServer()).operator);
  await ok(admin.put('/api/dlp/policy', ON));
  expect((await refused(admin.invoke('Hi'), 503, 'unavailable')).detail).toContain('--recognizer-url');
  await ok(admin.put('/api/dlp/policy', { terms: [{ type: 'PERSON', terms: ['Rossi'] }] }));
  expect((await ok(mask(admin, 'Ask Rossi'))).text).toBe('Ask [PERSON_1]');
});
