import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, type Tab, WAIT } from './tab.js';
import { promptOf } from './teams.js';

const TAKES_TEXT = 'The text after the command goes to';
const text = { type: 'string' };

inBrowser("the editor's parameters", () => {
  let admin;
  beforeAll(async () => ({ admin } = await createOrg((await startServer()).operator)));
  const saved = (id) => ok(admin.get(`/api/skills/${id}`));
  const valueIn = (tab: Tab, label: string) => expect.poll(() => tab.field(label).inputValue(), WAIT);

  async function openNew(slug: string, template: string) {
    const tab = await openAs(admin, '/skills/new', { refusals: [400] });
    await tab.field('Slug').fill(slug);
    await tab.writeTemplate(template);
    return tab;
  }
  async function create(tab: Tab, slug: string) {
    await tab.button('Create skill').click();
    await tab.heading(`/${slug}`).waitFor();
  }
  async function openSaved(slug: string, template: string, properties: object, required: string[], more = {}) {
    const inputSchema = { type: 'object', properties, required };
    const { id } = await createSkill(admin, slug, { template, inputSchema, ...more });
    return { id, ...(await openAs(admin, `/skills/${id}`, { refusals: [400] })) };
  }
  async function save(tab: Tab) {
    await tab.button('Save').click();
    await tab.sees('Saved as version 2');
  }

  it('gives the text to {{input}} though another was described first, and tries a slash call', async () => {
    const tab = await openNew('reply', 'Write a {{tone}}');
    await tab.field('Description of tone').fill('How it sounds');
    await tab.writeTemplate('Write a {{tone}} reply to: {{input}}');
    await valueIn(tab, TAKES_TEXT).toBe('input');
    await tab.field('Slash call').fill('/reply thank you');
    await tab.sees('input gets “thank you”');
    await tab.sees('tone: is required');
    await tab.field('Slash call').fill('/reply thank you tone=warm');
    await tab.sees('Write a warm reply to: thank you', tab.field('Compiled prompt'));
    await tab.expectAccessible();
    await create(tab, 'reply');
    expect(await promptOf(admin, '/reply thank you tone=warm')).toBe('Write a warm reply to: thank you');
  });

  it('says when unticking Required moves the text, and changes nothing once it is ticked again', async () => {
    const properties = { tone: text, size: text, input: text };
    const tab = await openSaved('ticks', '{{tone}} {{size}} {{input}}', properties, ['input', 'tone', 'size']);
    await tab.field('input is required').uncheck();
    await tab.sees('The text now goes to tone');
    await valueIn(tab, TAKES_TEXT).toBe('tone');
    await tab.field('tone is required').uncheck();
    await tab.field('tone is required').check();
    await tab.field('input is required').check();
    await valueIn(tab, TAKES_TEXT).toBe('input');
    await tab.sees('Saved as version 1');
  });

  it.each([
    ['required', ['a', 'b']],
    ['optional', []],
  ])('sets which of two %s parameters takes the text', async (kind, required) => {
    const tab = await openSaved(kind, '{{a}}|{{b}}', { a: text, b: text }, required);
    await tab.field(TAKES_TEXT).selectOption('b');
    await save(tab);
    expect(await promptOf(admin, `/${kind} text a=1`)).toBe('1|text');
  });

  it('moves a row to its new name as its placeholder is retyped', async () => {
    const tone = { ...text, description: 'How it sounds' };
    const defaultParams = { tone: 'dry' };
    const tab = await openSaved('rename', '{{input}} in a {{tone}}', { input: text, tone }, ['input'], {
      defaultParams,
    });
    const { page, field, id } = tab;
    await field('Template').press('End');
    for (const key of ['ArrowLeft', 'ArrowLeft', ...Array(4).fill('Backspace')]) await page.keyboard.press(key);
    await tab.sees('so saving removes that parameter');
    await page.keyboard.type('style');
    await valueIn(tab, 'Description of style').toBe('How it sounds');
    await expectTexts(page.getByRole('rowheader'), ['input ', 'style ']);
    await save(tab);
    expect(await saved(id)).toMatchObject({ defaultParams: { style: 'dry' } });
    expect(await promptOf(admin, '/rename Sing')).toBe('Sing in a dry');
  });

  it('keeps the line breaks of a default and of a description', async () => {
    const rules = { ...text, description: 'first\nsecond' };
    const tab = await openSaved('lines', '{{rules}}', { rules }, [], { defaultParams: { rules: 'one\r\ntwo' } });
    for (const label of ['Default of rules', 'Description of rules']) {
      await tab.field(label).press('ControlOrMeta+End');
      await tab.page.keyboard.type('!');
    }
    await save(tab);
    const { defaultParams, inputSchema } = await saved(tab.id);
    expect([defaultParams.rules, inputSchema.properties.rules.description]).toEqual(['one\r\ntwo!', 'first\nsecond!']);
  });

  it('never rounds a long number, in a default, the test form or the schema', async () => {
    const long = '12345678901234567891';
    const tab = await openSaved('long', '{{id}}', { id: { type: 'integer' } }, ['id']);
    const { field, button, sees, page } = tab;
    await field('id').fill(long);
    await sees(`${long} has too many digits`);
    await field('id').fill('');
    await button('JSON Schema').click();
    const schema = await field('JSON Schema').inputValue();
    await field('JSON Schema').fill(schema.replace('"integer"', `"integer", "maximum": ${long}`));
    await sees(`${long} has too many digits`, page.getByRole('alert'));
    await field('JSON Schema').fill(schema);
    await button('Table').click();
    await field('Default of id').fill(long);
    await field('Default of id').blur();
    await sees(`${long} has too many digits`, page.getByRole('table'));
    expect(await field('Default of id').inputValue()).toBe(long);
    await field('Type of id').selectOption('string');
    await save(tab);
    expect(await promptOf(admin, '/long')).toBe(long);
  });

  it('changes nothing when Strict is ticked and unticked', async () => {
    const tab = await openSaved('strict', '{{input}} {{tone}}', { input: text, tone: text }, ['input']);
    await tab.field('Strict').check();
    expect(await tab.field('tone is required').isChecked()).toBe(true);
    await tab.field('Strict').uncheck();
    await tab.sees('Saved as version 1');
    await tab.field('Strict').check();
    await save(tab);
    await tab.field('Strict').uncheck();
    await tab.sees('Each parameter stays required');
  });

  it('requires a parameter whose default is cleared, unless it was optional without one', async () => {
    const properties = { input: text, tone: text, extra: text };
    const defaultParams = { tone: 'dry' };
    const tab = await openSaved('cleared', '{{input}} {{tone}} {{extra}}', properties, ['input'], { defaultParams });
    await tab.field('Default of extra').fill('x');
    await tab.field('Default of extra').fill('');
    await tab.sees('Saved as version 1');
    await tab.field('Default of tone').fill('');
    await tab.sees('tone has no default now, so it is required.');
    await save(tab);
    expect((await saved(tab.id)).inputSchema.required).toEqual(['input', 'tone']);
  });

  it('opens the preview without errors for values that nobody typed', async () => {
    const properties = {
      to: { ...text, format: 'email' },
      code: { ...text, pattern: '^[A-Z]{3}$' },
      size: { type: 'integer', exclusiveMinimum: 5 },
    };
    const tab = await openSaved('bounds', '{{to}} {{code}} {{size}}', properties, Object.keys(properties));
    await tab.sees('‹to› ‹code› ‹size›', tab.field('Compiled prompt'));
    await tab.field('size').fill('5');
    await expectTexts(tab.page.getByRole('alert'), ['size: must be more than 5']);
  });

  it('makes a choice without JSON', async () => {
    const tab = await openNew('choice', 'Be {{tone}}');
    await tab.field('Type of tone').selectOption('choice');
    await tab.field('Choices of tone').pressSequentially('warm, very dry,');
    for (const type of ['boolean', 'choice']) await tab.field('Type of tone').selectOption(type);
    await tab.field('tone').selectOption('very dry');
    await tab.sees('Be very dry', tab.field('Compiled prompt'));
    await tab.expectAccessible();
    await create(tab, 'choice');
    await valueIn(tab, 'Choices of tone').toBe('warm, very dry');
    expect((await admin.invoke('/choice cold')).body.detail).toContain('one of "warm", "very dry"');
  });

  it('keeps a pasted placeholder as text with one click', async () => {
    const tab = await openNew('literal', 'Use {{x}} and {{ x }} in {{input}}');
    await tab.button('Keep as text: {{x}}').click();
    await expectTexts(tab.page.getByRole('rowheader'), ['input ']);
    await create(tab, 'literal');
    expect(await promptOf(admin, '/literal Vue')).toBe('Use {{x}} and {{ x }} in Vue');
  });

  it('keeps a default as it was typed on the way through other types', async () => {
    const defaultParams = { json: '{\n  "a": 1\n}', quote: '"hi"' };
    const tab = await openSaved('types', '{{json}} {{quote}}', { json: text, quote: text }, [], { defaultParams });
    for (const [name, value] of Object.entries(defaultParams)) {
      for (const type of ['integer', 'boolean', 'string']) await tab.field(`Type of ${name}`).selectOption(type);
      await valueIn(tab, `Default of ${name}`).toBe(value);
    }
  });

  it('takes digits as the default of a text that may be null', async () => {
    const tab = await openSaved('nullable', '{{zip}}', { zip: { type: ['string', 'null'] } }, []);
    await tab.field('Default of zip').fill('10115');
    await save(tab);
    expect((await saved(tab.id)).defaultParams).toEqual({ zip: '10115' });
  });

  it('names a choice that does not fit the type, and forgets the choices on Discard', async () => {
    const tab = await openSaved('sizes', '{{size}}', { size: text }, []);
    await tab.field('Type of size').selectOption('choice');
    await tab.field('Choices of size').fill('1, 2');
    await tab.field('Type of size').selectOption('integer');
    await tab.field('Choices of size').fill('1, two');
    await tab.sees('No call can choose two, which is not of the type integer.');
    tab.page.once('dialog', (question) => void question.accept());
    await tab.button('Discard').click();
    await valueIn(tab, 'Type of size').toBe('string');
  });

  it('takes typing over a line of placeholders within the content security policy', async () => {
    const tab = await openSaved('over', '{{a}} {{b}}', { a: text, b: text }, []);
    await tab.writeTemplate('{{b}} alone');
    await save(tab);
  });
});
