import { expect, it } from 'vitest';
import { IgnoreRules } from './ignore-rules.js';

it('keeps the files of a folder that a nearer .gitignore takes back, but for those that a rule names', () => {
  const texts = { '': 'build/\n*.log', docs: '!build/' };
  const rules = new IgnoreRules((folder) => texts[folder.join('/')] ?? '', false);
  expect(rules.ignores(['build'], true)).toBe(true);
  expect(rules.ignores(['docs', 'build'], true)).toBe(false);
  expect(rules.ignores(['docs', 'build', 'a.md'], false)).toBe(false);
  expect(rules.ignores(['docs', 'build', 'a.log'], false)).toBe(true);
});
