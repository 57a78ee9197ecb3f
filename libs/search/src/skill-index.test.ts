import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { labelKey, OrgState, row, type SkillRow } from '#domain';
import { Query, type SkillText } from './query.js';
import { SkillIndex } from './skill-index.js';

type Text = Partial<SkillText>;

function put(org: OrgState, id: string, { slug = id, name = slug, description = '', tags }: Text = {}): void {
  org.apply([
    row('skills', id, { id, slug, ownerId: null, workspaceId: null, content: { name, description, tags } } as SkillRow),
  ]);
}

function orgOf(skills: Record<string, Text>): OrgState {
  const org = new OrgState('org');
  for (const [id, text] of Object.entries(skills)) put(org, id, text);
  return org;
}

function find(org: OrgState, q: string, { tag = '', limit = Infinity, completesSlug = false } = {}): string[] {
  const ids = [];
  let cursor;
  do {
    const request = { cursor, limit, completesSlug, select: (id: string) => id };
    const page = SkillIndex.ofCalled(org).page(new Query({ q, tag }), request);
    ids.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return ids;
}

const SAMPLE = orgOf({
  'a-linter': { description: 'Lints each file of a project, one by one, and leaves notes for a review of the code' },
  audit: { description: 'Review code for flaws', tags: ['security', 'c#'] },
  'code-review': {},
  'code-review-for-sql': { tags: ['security'] },
  critic: { name: 'Code Review' },
  cv: { name: 'Résumé', description: 'Straße, ΟΔΟΣ, C++ and 100% ＷＩＤＥ' },
  japanese: { description: 'プルリクエストのコードレビューを行う' },
  preview: { description: 'Shows a barcode' },
  review: {},
  reviewer: {},
  chinese: { description: '对提交的代码进行安全审查' },
});
const RANKED = ['code-review', 'code-review-for-sql', 'critic', 'audit', 'a-linter'];

test.each([
  ['code review', RANKED],
  ['review code', RANKED],
  ['how to review my CODE', RANKED],
  ['reviews, code', RANKED],
  ['revi sq', ['code-review-for-sql']],
  ['review', ['review', ...RANKED.slice(0, 3), 'reviewer', ...RANKED.slice(3), 'preview']],
  ['security flaws', ['audit']],
  ['code zebra', []],
  ['resume', ['cv']],
  ['re\u0301sume\u0301', ['cv']],
  ['wide strasse οδοσ', ['cv']],
  ['c++', ['cv']],
  ['c#', ['audit']],
  ['%', ['cv']],
  ['.*', []],
  ['constructor __proto__', []],
  ['审查代码', ['chinese']],
  ['代码的审查', ['chinese']],
  ['码', ['chinese']],
  ['代码测试', []],
  ['レビュー コード', ['japanese']],
  ['ﾚﾋﾞｭｰ', ['japanese']],
])('%s finds %j', (q, ids) => {
  expect(find(SAMPLE, q)).toEqual(ids);
});

test('while a slug is typed, those that start with it come first', () => {
  expect(find(SAMPLE, 'rev', { completesSlug: true }).slice(0, 3)).toEqual(['review', 'reviewer', 'code-review']);
});

test('a tag must be there whole, and so must each of several', () => {
  expect(find(SAMPLE, '', { tag: 'Security' })).toEqual(['audit', 'code-review-for-sql']);
  expect(find(SAMPLE, '', { tag: 'security, c#' })).toEqual(['audit']);
  expect(find(SAMPLE, 'sql', { tag: 'security' })).toEqual(['code-review-for-sql']);
  expect(find(SAMPLE, '', { tag: 'secur' })).toEqual([]);
});

test('a query of over 16 words or 256 characters is found only whole, and a late word still matches', () => {
  const words = Array.from({ length: 800 }, (_, n) => `w${n}`);
  const org = orgOf({ long: { description: words.join(' ') } });
  const backwards = (count: number) => words.slice(-count).reverse().join(' ');
  expect(find(org, backwards(16))).toEqual(['long']);
  expect(find(org, backwards(17))).toEqual([]);
  expect(find(org, 'w2 w1'.padEnd(256))).toEqual(['long']);
  expect(find(org, 'w2 w1'.padEnd(257))).toEqual([]);
  expect(find(org, words.join(' '))).toEqual(['long']);
});

test('any part of a name or description finds its skill, in any letter case', () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'aSsİΣς é\u0301ß+#.\\[代がｶﾞ한😀\n\ufdfa') });
  const text = fc.oneof(tricky, fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(text, text, text, fc.constantFrom('name', 'description'), (before, part, after, field) => {
      const org = orgOf({ it: { [field]: before + part + after } });
      for (const q of [part, part.toLowerCase()]) expect(find(org, q)).toEqual(['it']);
    }),
    { numRuns: 500 },
  );
});

test('after any writes, the pages hold each match once, in an order that other skills do not change', () => {
  const words = (separator: string) =>
    fc
      .array(fc.constantFrom('ab', 'abc', 'bc', 'cab', 'd'), { minLength: 1, maxLength: 3 })
      .map((it) => it.join(separator));
  const text = fc.record({ slug: words('-'), name: words(' '), description: words(' ') });
  const write = fc.tuple(fc.nat(40).map(String), fc.option(text));
  const writes = fc.array(write, { maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(writes, words(' '), fc.integer({ min: 1, max: 5 }), fc.boolean(), (all, q, limit, completesSlug) => {
      const [org, texts] = [orgOf({}), new Map<string, SkillText>()];
      for (const [id, written] of all) {
        if (written) put(org, id, written);
        else org.apply([row('skills', id, null)]);
        if (written) texts.set(id, written);
        else texts.delete(id);
        find(org, 'd');
      }
      const found = find(org, q, { limit, completesSlug });
      const matching = [...texts].filter(([, each]) => new Query({ q }).matches(each));
      expect(found.toSorted()).toEqual(matching.map(([id]) => id).sort());
      const isEven = (id: string) => Number(id) % 2 === 0;
      const half = orgOf(Object.fromEntries(matching.filter(([id]) => isEven(id))));
      expect(found.filter(isEven)).toEqual(find(half, q, { completesSlug }));
    }),
  );
});

test('a label changes what the called index finds, and a tentative write changes nothing', () => {
  const org = orgOf({ it: { description: 'draft' } });
  expect(find(org, 'draft')).toEqual(['it']);
  const live = { skillId: 'it', label: 'live', version: 1, content: { name: '', description: 'released' } };
  org.apply([row('labels', labelKey('it', 'live'), live as never)]);
  org.tentatively(() => put(org, 'ghost', { description: 'released' }));
  expect([find(org, 'draft'), find(org, 'released')]).toEqual([[], ['it']]);
  org.apply([row('labels', labelKey('it', 'live'), null)]);
  expect([find(org, 'draft'), find(org, 'released')]).toEqual([['it'], []]);
});

test('indexing lets other work through, and takes in what that work writes', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  const org = orgOf(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`s${n}`, {}])));
  const prepared = SkillIndex.ofCalled(org).prepare(new Query({ q: 'late' }));
  const write = setImmediate().then(() => put(org, 's0', { description: 'late' }));
  expect(await Promise.race([prepared.then(() => 'index'), write.then(() => 'write')])).toBe('write');
  await prepared;
  clock.mockRestore();
  expect(find(org, 'late')).toEqual(['s0']);
});

test.each([true, false])(
  'an index stays exact through thousands of changes (searched meanwhile: %s)',
  async (searches) => {
    const org = orgOf({ stays: { description: 'word' } });
    find(org, 'word');
    for (let n = 0; n < 2500; n++) {
      put(org, `s${n}`, { description: 'word' });
      org.apply([row('skills', `s${n - 1}`, null)]);
      if (searches) await SkillIndex.ofCalled(org).prepare(new Query({ q: 'word' }));
    }
    expect(find(org, 'word')).toEqual(['s2499', 'stays']);
  },
);

test('finds Thai text whose marks were typed in another order than the normal one', () => {
  const typed = 'ท\u0e48\u0e38ง';
  expect(find(orgOf({ field: { description: typed } }), typed)).toEqual(['field']);
});
