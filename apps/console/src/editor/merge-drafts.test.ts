import { expect, it } from 'vitest';
import { type Kept, Merge } from '../merge/merge.js';
import { BLANK } from './draft.js';
import { mergeDrafts } from './merge-drafts.js';
import { draftOf } from './sketch.js';

const text = { type: 'string' };
const skill = (template: string, properties: object, required = Object.keys(properties)) => ({
  ...BLANK,
  template,
  inputSchema: { type: 'object', properties, required },
});
const base = skill('{{input}}\nin {{tone}}', { input: text, tone: text });

/** Merges two edits, and keeps the same side of every clash. */
function merged(mine: typeof base, theirs: typeof base, kept: Kept = 'mine', from = base) {
  const first = new Merge();
  mergeDrafts(first, { base: from, mine, theirs });
  const picks = new Map(first.clashes.map(({ id }) => [id, kept]));
  const draft = draftOf(mergeDrafts(new Merge(picks), { base: from, mine, theirs }));
  return { draft, clashes: first.clashes.map(({ title }) => title) };
}

const short = { ...text, maxLength: 9 };
const withShortTone = skill(base.template, { input: text, tone: short });

it("carries a change over to a parameter's new name", () => {
  const mine = skill('{{input}}\nin {{style}}', { input: text, style: text });
  expect(merged(mine, withShortTone)).toEqual({
    draft: skill(mine.template, { input: text, style: short }),
    clashes: [],
  });
});

it('leaves only the name that was picked, of two new ones', () => {
  const mine = skill('{{input}}\nin {{a}}', { input: text, a: short });
  const theirs = skill('{{input}}\nin {{b}}', { input: text, b: text });
  expect(merged(mine, theirs, 'theirs').draft).toEqual(skill(theirs.template, { input: text, b: short }));
});

it('asks about a parameter that one removed and the other changed, and does not require it', () => {
  expect(merged(skill('{{input}}', { input: text }), withShortTone, 'theirs')).toEqual({
    draft: skill('{{input}}', { input: text, tone: short }, ['input']),
    clashes: ['parameter tone'],
  });
});

it('keeps who takes the text when the other side adds a parameter', () => {
  const mine = skill(base.template, { input: text, tone: text }, ['tone', 'input']);
  const theirs = skill(`{{size}}\n${base.template}`, { input: text, tone: text, size: text });
  expect(merged(mine, theirs).draft.inputSchema.required).toEqual(['tone', 'input', 'size']);
});

it('keeps the choices that each side added', () => {
  const choosing = (...choices: string[]) => skill('{{tone}}', { tone: { enum: choices } });
  const { draft } = merged(choosing('a', 'mine'), choosing('a', 'theirs'), 'mine', choosing('a'));
  expect(draft).toEqual(choosing('a', 'theirs', 'mine'));
});

it('keeps their default when picked, though they wrote it in the schema', () => {
  const withDefault = (value: string) => skill('{{tone}}', { tone: { ...text, default: value } }, []);
  const mine = { ...skill('{{tone}}', { tone: text }, []), defaultParams: { tone: 'mine' } };
  const { draft, clashes } = merged(mine, withDefault('theirs'), 'theirs', withDefault('old'));
  expect([draft.defaultParams, clashes]).toEqual([{ tone: 'theirs' }, ['default of tone']]);
});
