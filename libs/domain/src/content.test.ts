import { afterAll, expect, test, vi } from 'vitest';

// No optional content field exists yet, so these tests load the code anew with one added.
vi.resetModules();
const { Type } = await import('@sinclair/typebox');
const { SkillContent } = await import('#api');
SkillContent.properties.seeAlso = Type.Optional(Type.Array(Type.String()));
const { applyPatch, contentOfDraft, fieldsThatDiffer, patchBetween } = await import('./content.js');
afterAll(() => {
  delete SkillContent.properties.seeAlso;
  vi.resetModules();
});

const plain = contentOfDraft('hi', { template: 'Hi' });
const linked = contentOfDraft('hi', { template: 'Hi', seeAlso: ['bye'] });

test('a draft gets defaults for the required fields only', () => {
  const inputSchema = { type: 'object', properties: {} };
  expect(plain).toStrictEqual({
    name: 'hi',
    description: '',
    template: 'Hi',
    inputSchema,
    defaultParams: {},
    strict: false,
  });
  expect(linked).toEqual({ ...plain, seeAlso: ['bye'] });
  expect(fieldsThatDiffer(plain, linked)).toEqual(['seeAlso']);
});

test('a patch keeps an optional field unless it empties it, and takes nothing but content', () => {
  expect(applyPatch(linked, { template: '', note: 'Why' })).toStrictEqual({ ...linked, template: '' });
  expect(applyPatch(linked, { seeAlso: [] })).toStrictEqual(plain);
});

test('a patch between contents names an optional field only if one of them uses it', () => {
  expect(applyPatch(linked, patchBetween(linked, plain))).toStrictEqual(plain);
  expect(applyPatch(plain, patchBetween(plain, linked))).toStrictEqual(linked);
  expect(patchBetween(plain, plain)).not.toHaveProperty('seeAlso');
});
