import { expect, it } from 'vitest';
import { isLitter } from './litter.js';

it.each(['.DS_Store', 'Icon\r', '._SKILL.md', 'Thumbs.db', 'Desktop.ini', 'SKILL.md:Zone.Identifier', '__pycache__'])(
  'calls %j litter',
  (name) => expect(isLitter(name)).toBe(true),
);

it.each(['Icon', 'DS_Store.md', '_notes.md', '.gitignore', 'Zone.Identifier', 'tool.pyc'])(
  "takes %j for somebody's work",
  (name) => expect(isLitter(name)).toBe(false),
);
