import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { answersJson, DONE, event, type LlmServer, openStream, startLlmServer } from '../support/llm-server.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, type Tab } from './tab.js';

async function adminOfSkills(args: string[] = []) {
  const { admin } = await createOrg((await startServer({ args })).operator);
  for (const slug of ['tidy', 'title']) await createSkill(admin, slug);
  return admin;
}

function callsOf({ page }: Tab) {
  const calls: string[] = [];
  page.on('request', (request) => request.url().endsWith('/invoke') && calls.push(request.postDataJSON().message));
  return calls;
}

inBrowser('the playground', () => {
  let admin;
  beforeAll(async () => void (admin = await adminOfSkills()));

  it('takes a call from the palette to its stages, by keyboard alone', async () => {
    const tab = await openAs(admin, '/playground');
    const { page, field, sees } = tab;
    const calls = callsOf(tab);
    await sees('start Skillog with --llm-url');
    await page.keyboard.type('/ti');
    await expectTexts(page.getByRole('option').locator('.slug'), ['/tidy', '/title']);
    await tab.expectAccessible();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    expect(await field('Message').inputValue()).toBe('/title ');
    await page.keyboard.type('Mail ana@example.com');
    await page.keyboard.press('Enter');

    const { context } = await ok(admin.invoke('/title Mail ana@example.com'));
    const stages = ['/title Mail ana@example.com', '/title Mail [EMAIL_1]', 'title: Mail [EMAIL_1]', context.content];
    await expectTexts(page.locator('.stage pre'), stages);
    await sees(`user · ${context.tokens} tokens`, field('Context entry'));
    expect(calls).toEqual([stages[0]]);
    await tab.expectAccessible();
  });

  it('inserts a clicked row without sending, and closes on Escape', async () => {
    const tab = await openAs(admin, '/playground');
    const calls = callsOf(tab);
    await tab.field('Message').fill('/');
    await tab.page.getByRole('option', { name: /tidy/ }).click();
    await tab.page.keyboard.press('Backspace');
    await tab.page.getByRole('listbox').waitFor();
    await tab.page.keyboard.press('Escape');
    await tab.page.getByRole('listbox').waitFor({ state: 'detached' });
    expect([await tab.field('Message').inputValue(), calls]).toEqual(['/tidy', []]);
  });

  it('does not send on the Enter of an input method', async () => {
    const tab = await openAs(admin, '/playground');
    const calls = callsOf(tab);
    await tab.field('Message').fill('/tidy ');
    const input = await tab.page.context().newCDPSession(tab.page);
    await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
    await input.send('Input.insertText', { text: '日本' });
    await tab.page.keyboard.press('Enter');
    await tab.sees('tidy: 日本', tab.field('Compiled'));
    expect(calls).toEqual(['/tidy 日本']);
  });

  it('puts the caret after a chosen skill, and then leaves it where the user did', async () => {
    const { page, field } = await openAs(admin, '/playground?skill=tidy');
    await field('Message').waitFor();
    await page.keyboard.type('ac');
    for (const key of ['ArrowLeft', 'Tab', 'Shift+Tab', 'b']) await page.keyboard.press(key);
    expect(await field('Message').inputValue()).toBe('/tidy abc');
  });

  it('keeps a refused message in the box, with the reason', async () => {
    await createSkill(admin, 'count', { inputSchema: { type: 'object', properties: { input: { type: 'integer' } } } });
    const { page, field, button, sees } = await openAs(admin, '/playground', { refusals: [400] });
    await field('Message').fill('/count input=many');
    await button('Send').click();
    await sees('integer', page.getByRole('alert'));
    expect(await field('Message').inputValue()).toBe('/count input=many');
  });
});

inBrowser('the playground with an LLM', () => {
  let admin;
  let llm: LlmServer;
  beforeAll(async () => {
    llm = await startLlmServer();
    admin = await adminOfSkills(['--llm-url', llm.url]);
  });

  async function send(text: string, script: LlmServer['script'], refusals: number[] = []) {
    llm.script = answersJson({ object: 'list', data: [{ id: 'small' }] });
    const tab = await openAs(admin, '/playground', { refusals });
    await tab.field('LLM').selectOption('small');
    llm.script = script;
    await tab.field('Message').fill(text);
    await tab.button('Send').click();
    return tab;
  }

  it('shows the reply as it streams in, with the originals back', async () => {
    let stream;
    const tab = await send('/tidy ana@example.com', (response) => {
      stream = openStream(response);
      stream.write(event({ content: 'Dear [EMAIL_1], ' }));
    });
    await tab.sees('Dear ana@example.com,', tab.field('Reply'));
    expect(llm.last.text).not.toContain('ana@');
    stream.end(event({ content: 'hello.' }, 'stop') + DONE);
    await tab.sees('Dear ana@example.com, hello.', tab.field('Reply'));
    await tab.button('Stop the reply').waitFor({ state: 'detached' });
  });

  it('cancels the LLM’s work when the reply is stopped', async () => {
    const tab = await send('Go on', (response) => openStream(response).write(event({ content: 'And on' })));
    await tab.sees('And on', tab.field('Reply'));
    await tab.button('Stop the reply').click();
    await llm.last.closed;
    expect(await tab.page.getByRole('alert').count()).toBe(0);
  });

  it('shows the LLM’s failure under the call', async () => {
    const tab = await send('Hello', answersJson({ error: { message: 'No such model' } }, 404), [404]);
    await tab.sees('No such model', tab.field('Reply'));
  });
});
