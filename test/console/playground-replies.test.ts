import { beforeAll, expect, it } from 'vitest';
import { answersJson, DONE, event, type LlmServer, says, startLlmServer, streams } from '../support/llm-server.js';
import { createOrg } from '../support/org.js';
import { startServer } from '../support/server.js';
import { chatsBy, listsLlms, replies, send } from './playground-page.js';
import { expectTexts, inBrowser, openAs } from './tab.js';

const BEGUN = event({ content: 'Once upon' });
const failure = { error: { message: 'Out of memory' } };

inBrowser('a reply in the playground', () => {
  let admin;
  let llm: LlmServer;
  beforeAll(async () => {
    llm = await startLlmServer();
    ({ admin } = await createOrg((await startServer({ args: ['--llm-url', llm.url] })).operator));
  });

  it.each([
    ['ends early', streams(BEGUN), /Once upon.*cut short.*ended before/],
    ['reaches its length', streams(BEGUN, event({}, 'length'), DONE), /Once upon.*length limit/],
    ['is filtered', streams(BEGUN, event({}, 'content_filter'), DONE), /Once upon.*content filter/],
    ['fails midway', streams(BEGUN, `data: ${JSON.stringify(failure)}\n\n`), /Once upon.*cut short.*Out of memory/],
    ['is refused', streams(event({ refusal: 'I will not.' }, 'stop'), DONE), /I will not\..*refused to answer/],
    ['is refused in one piece', says({ content: null, refusal: 'No.' }), /No\..*refused to answer/],
    ['is an HTTP error', answersJson(failure, 500), /Out of memory/],
    ['is denied', answersJson(failure, 401), /Your own key is fine\. Tell the operator\./],
    ['is empty', replies(''), /reply is empty/],
    ['is not streamed', says({ content: 'All at once' }), /All at once.*not streamed/],
  ])('that %s has a notice, and can be tried again', async (_, script, shown) => {
    llm.script = chatsBy(script);
    const tab = await openAs(admin, '/playground', { refusals: [500, 502] });
    await send(tab, 'Tell a story');
    await tab.field('Reply').filter({ hasText: shown }).waitFor();

    llm.script = chatsBy(replies('The end.'));
    await tab.field('Message').fill('Unsent');
    await tab.button('Try again').click();
    await expectTexts(tab.field('Reply'), ['ReplyThe end.']);
    expect(llm.last.body.messages).toEqual([{ role: 'user', content: 'Tell a story' }]);
    expect(await tab.field('Message').inputValue()).toBe('Unsent');
  });

  it('that a proxy ends early has a notice', async () => {
    llm.script = listsLlms;
    const tab = await openAs(admin, '/playground');
    await tab.page.route('**/completions', (route) => route.fulfill({ contentType: 'text/event-stream', body: BEGUN }));
    await send(tab, 'Tell a story');
    await tab.sees('cut short', tab.field('Reply'));
  });

  it('can be had after the list of LLMs has hung', async () => {
    llm.script = () => undefined;
    const tab = await openAs(admin, '/playground');
    const { page, field, button, sees } = tab;
    await send(tab, 'Hello');
    await sees('has not listed its LLMs yet');
    await sees('got no reply', field('Reply'));
    await tab.expectAccessible();

    llm.script = chatsBy(replies('Hello to you.'));
    await button('Try again').click();
    await page.getByRole('option', { name: 'small' }).waitFor({ state: 'attached' });
    await button('Try again', field('Reply')).click();
    await expectTexts(field('Reply'), ['ReplyHello to you.']);
  });
});
