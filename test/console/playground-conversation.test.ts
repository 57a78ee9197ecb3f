import { beforeAll, beforeEach, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { DONE, event, type LlmServer, startLlmServer } from '../support/llm-server.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { chatsBy, nextStream, replies, send } from './playground-page.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';

inBrowser('a conversation in the playground', () => {
  let operator, org, admin, tidy;
  let llm: LlmServer;
  beforeAll(async () => {
    llm = await startLlmServer();
    ({ operator } = await startServer({ args: ['--llm-url', llm.url] }));
    org = await createOrg(operator);
    admin = org.admin;
    await ok(admin.put('/api/workspaces/sales', {}));
    tidy = await createSkill(admin, 'tidy');
  });
  beforeEach(() => void (llm.script = chatsBy(replies('Done.'))));

  it('stays, with the unsent text and a reply that is streaming, across a link and another workspace', async () => {
    const streaming = nextStream(llm);
    const tab = await openAs(admin, '/playground');
    const { page, field, link, sees } = tab;
    await field('LLM').selectOption('large');
    await send(tab, '/tidy first');
    const stream = await streaming;
    stream.write(event({ content: 'One, ' }));
    await sees('One,', field('Reply'));
    await field('Message').fill('Not sent yet');
    const expectKept = async (reply: string) => {
      await sees(reply, field('Reply'));
      expect(await field('Message').inputValue()).toBe('Not sent yet');
    };

    await link('/tidy').click();
    await tab.heading('/tidy').waitFor();
    stream.write(event({ content: 'two, ' }));
    await page.goBack();
    await expectKept('One, two,');
    await field('Workspace').selectOption('sales');
    stream.end(event({ content: 'three.' }, 'stop') + DONE);
    await expectKept('One, two, three.');
    await sees('Sent in general');
    await link('Skills').click();
    await link('Playground').click();
    await expectKept('One, two, three.');
    expect([await field('Workspace').inputValue(), await field('LLM').inputValue()]).toEqual(['sales', 'large']);
  });

  it('keeps the unsent text behind the command of Try it, and writes that command only once', async () => {
    const { page, field, link } = await openAs(admin, '/playground');
    await field('Message').fill('/other my long text');
    await link('Skills').click();
    await link('/tidy').click();
    await link('Try it').click();
    await expect.poll(() => field('Message').inputValue(), WAIT).toBe('/tidy my long text');
    await field('Message').fill('Something else');
    await link('Skills').click();
    await page.goBack();
    expect(await field('Message').inputValue()).toBe('Something else');
  });

  it('is never stored, is asked about before a reload, and ends at sign-out', async () => {
    const streaming = nextStream(llm);
    const tab = await openAs(admin, '/playground');
    const { page, field, button, link, sees } = tab;
    await send(tab, 'Write to ana@example.com');
    (await streaming).write(event({ content: 'Dear [EMAIL_1], ' }));
    await sees('Dear ana@example.com', field('Reply'));
    await field('Message').fill('And ana@example.org');
    await link('Skills').click();
    const stored = 'JSON.stringify([localStorage, sessionStorage, history.state, document.cookie])';
    expect(await page.evaluate(stored)).not.toContain('ana@');

    const asked = page.waitForEvent('dialog');
    await page.evaluate('void setTimeout(() => location.reload())');
    await (await asked).dismiss();
    await link('Playground').click();
    await sees('Dear ana@example.com', field('Reply'));

    await button('Sign out').click();
    await llm.received.findLast(({ body }) => body)!.closed;
    await field('Key').fill((await org.addMember('next')).key);
    await button('Sign in').click();
    await link('Playground').click();
    await sees('Call a skill');
    expect(await field('Message').inputValue()).toBe('');
  });

  it('shows what the LLM got, also after a reply that adds an address', async () => {
    llm.script = chatsBy(replies('Also ask bo@example.com about [EMAIL_1].'));
    const tab = await openAs(admin, '/playground');
    const { page, field, sees } = tab;
    const lastTurn = page.getByRole('article').last();
    async function sent(text: string, turns: number) {
      await send(tab, text);
      await sees('Also ask', field('Reply').nth(turns - 1));
      return llm.last.body.messages.map(({ content }) => content);
    }

    await sent('/tidy ana@example.com', 1);
    const second = await sent('/tidy cy@example.com', 2);
    await expectTexts(lastTurn.locator('.stage pre'), [
      '/tidy cy@example.com',
      '/tidy [EMAIL_3]',
      'tidy: [EMAIL_3]',
      second[2],
    ]);
    expect(await page.getByText('changed since the last turn').count()).toBe(0);

    await ok(admin.patch(`/api/skills/${tidy.id}`, { template: 'Neaten: {{input}}' }));
    const third = await sent('Is it bo@example.com or di@example.com?', 3);
    expect(third[4]).toBe('Is it [EMAIL_2] or [EMAIL_4]?');
    await sees(third[4], field('Masked', lastTurn));
    await lastTurn.getByText('changed since the last turn').click();
    await expectTexts(lastTurn.locator('details pre'), third.slice(0, 4));
    await tab.expectAccessible();
  });

  it('keeps a long reply in sight until the user scrolls up, and the focus in the message box', async () => {
    const streaming = nextStream(llm);
    const tab = await openAs(admin, '/playground');
    const { page, field, sees } = tab;
    await send(tab, 'Count');
    const stream = await streaming;
    await page.keyboard.type('Next');
    await expect.poll(() => field('Message').inputValue(), WAIT).toBe('Next');
    async function addLines(last: string) {
      stream.write(event({ content: `${'line\n'.repeat(60)}${last}\n` }));
      await sees(last, field('Reply'));
    }
    async function isEndInSight() {
      const [reply, box] = [await field('Reply').boundingBox(), await field('Message').boundingBox()];
      return reply!.y + reply!.height > 0 && reply!.y + reply!.height < box!.y;
    }

    await addLines('alpha');
    await addLines('beta');
    expect(await isEndInSight()).toBe(true);
    await page.evaluate('scrollTo(0, 100)');
    await addLines('gamma');
    expect(await page.evaluate('scrollY')).toBe(100);
    await page.evaluate('scrollTo(0, document.body.scrollHeight)');
    await addLines('delta');
    expect(await isEndInSight()).toBe(true);
    stream.end();
  });

  it('can stop a message that the server does not answer, and keeps it in the box', async () => {
    const tab = await openAs(admin, '/playground');
    await tab.page.route('**/stages', () => undefined, { times: 1 });
    await send(tab, 'Hello');
    await tab.button('Cancel').click();
    await tab.button('Send').click();
    await tab.sees('Done.');
    await expectTexts(tab.field('As typed').locator('pre'), ['Hello']);
  });

  it('says whether a blocked value is in the new message or an earlier one', async () => {
    const { admin } = await createOrg(operator);
    const tab = await openAs(admin, '/playground', { refusals: [422] });
    await send(tab, 'Write to ana@example.com');
    await tab.sees('Done.');
    await ok(admin.put('/api/dlp/policy', { types: { EMAIL: 'block' } }));
    await send(tab, 'Thanks');
    await tab.sees(/^An earlier message holds .* Clear the conversation/);
    await tab.button('Clear').click();
    await send(tab, 'Write to bo@example.com');
    await tab.sees(/^The org's policy blocks text that holds EMAIL/);
  });

  it('is not found in a mistyped workspace', async () => {
    const { heading, field } = await openAs(admin, '/playground?workspace=genral');
    await heading('Nothing here').waitFor();
    expect(await field('Message').count()).toBe(0);
  });

  it('offers the labels after /slug@, and shows the parameters of their versions', async () => {
    const taking = (name: string) => ({
      template: `${name}: {{${name}}}`,
      inputSchema: { type: 'object', properties: { [name]: { type: 'string' } } },
    });
    const { id } = await createSkill(admin, 'staged', { scope: 'global', ...taking('oldest') });
    await ok(admin.put(`/api/skills/${id}/labels/stable`, { version: 1 }));
    await ok(admin.patch(`/api/skills/${id}`, taking('newer')));
    await ok(admin.put(`/api/skills/${id}/labels/beta`, { version: 2 }));
    await ok(admin.patch(`/api/skills/${id}`, taking('latest')));
    const tab = await openAs(await org.addMember('viewer', { general: 'viewer' }), '/playground');
    const { page, field, sees } = tab;
    const hints = page.locator('.composer code');

    await field('Message').pressSequentially('/staged@');
    await expectTexts(page.getByRole('listbox').locator('.slug'), ['/staged@beta', '/staged@stable']);
    await expectTexts(hints, ['newer=‹string›']);
    await tab.expectAccessible();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    expect(await field('Message').inputValue()).toBe('/staged@stable ');
    await expectTexts(hints, ['oldest=‹string›']);
    await field('Message').fill('/staged@stab x');
    await sees('/staged has no such label.');
    await expectTexts(hints, []);
    await field('Message').fill('/staged x');
    await expectTexts(hints, ['latest=‹string›']);
  });
});
