import { parseSlash } from '#template';
import { nameAndDescriptionOf, slugOriginOf, warnOfKeptFields } from '../common-fields.js';
import type { Document } from '../document.js';
import type { Diagnostic, FileSkill, SkillFile } from '../file-skill.js';
import { frontMatterOf } from '../kept-fields.js';
import { nameFromPath, namespaceOf, slugify } from '../naming.js';
import { chooseSlug, qualifiersOf, type SlugChoice } from '../slugs.js';
import { proseOf, type SourceText, warnAt } from '../source-text.js';
import { argumentsOf, type Dialect } from './arguments.js';
import { convert } from './conversion.js';

const SHELL = /(?<![\w`])!`[^`\n]+`|^[ \t]*```!/gm;
const INCLUDE = /(?<=^|[\s(])@(?:\$|[\w~-]*[./][\w./-]*[\w/])/gm;
const TOOL_VARIABLE = /\$\{(?:CLAUDE_[A-Z_]+\}|input:[A-Za-z])/g;

const isBelow = ({ segments }: SkillFile, folders: string) =>
  `/${segments.join('/')}`.toLowerCase().includes(`/${folders}/`);

export function readAgentSkill(file: SkillFile, document: Document): FileSkill {
  const [name = '', folder] = [document.fields.get('name')?.text, nameFromPath(file)];
  // Claude Code calls a skill by its folder, and shows a `name` such as "Tidy Up" only as a title.
  const isTitle = isBelow(file, '.claude/skills') && parseSlash(`/${name}`)?.text !== '';
  const slugOrigin = slugOriginOf(document.fields, 'folder');
  const choice = chooseSlug(isTitle ? [folder, name] : [name, folder], slugOrigin, qualifiersOf(file));
  const isInSkills = file.segments.at(-3)?.toLowerCase() === 'skills';
  if (isInSkills && ![choice.slug, ''].includes(slugify(folder))) {
    const message = `The slug comes from \`name\`, so this is /${choice.slug} and not /${slugify(folder)} as its folder is`;
    choice.warnings.push({ code: 'slug_changed', line: slugOrigin.line, message });
  }
  return readBody(choice, document, 'skill');
}

/** Also reads Codex's prompts, which differ only in their arguments. */
export function readClaudeCommand(file: SkillFile, document: Document): FileSkill {
  const slugOrigin = { line: 1, advice: 'rename the file' };
  const [stem, name = ''] = [nameFromPath(file), document.fields.get('name')?.text];
  const fullName = [...(namespaceOf(file) ?? []), stem].join(':');
  const statesFullName = fullName !== stem && slugify(name) === slugify(fullName);
  const qualifiers = qualifiersOf(file).slice(statesFullName ? namespaceOf(file)?.length : 0);
  const choice = chooseSlug([statesFullName ? fullName : stem, name], slugOrigin, qualifiers);
  // The slug omits the folder, so `/git:commit` only works if that is the skill's name.
  if (fullName !== stem && name === '') choice.name = fullName;
  else if (fullName !== stem && !statesFullName) {
    const message = `The folder is left out of the slug. For /${fullName} to answer, remove \`name\` from the file`;
    choice.warnings.push({ code: 'slug_changed', line: 1, message });
  }
  const isCodex = isBelow(file, '.codex/prompts');
  if (isCodex) {
    const message = `Codex's prefix is left out of the slug, so /prompts:${stem} does not answer`;
    choice.warnings.push({ code: 'slug_changed', line: 1, message });
  }
  return readBody(choice, document, isCodex ? 'codex' : 'command');
}

function readBody(choice: SlugChoice, document: Document, dialect: Dialect): FileSkill {
  const { fields, body } = document;
  const { warnings: guesses, ...found } = argumentsOf(document, dialect);
  const warnings = [...warnOfKeptFields(fields), ...warnOfUnsupportedSyntax(body), ...guesses];
  const frontMatter = frontMatterOf(document);
  return convert(choice, { ...nameAndDescriptionOf(fields), frontMatter, body, ...found }, warnings);
}

function warnOfUnsupportedSyntax(body: SourceText): Diagnostic[] {
  const prose = { ...body, text: proseOf(body.text) };
  return [
    ...warnAt(body, SHELL, 'inert_shell', 'A shell command stays text, and is never run'),
    ...warnAt(prose, INCLUDE, 'inert_include', 'An @file include stays text; the file is not read'),
    ...warnAt(body, TOOL_VARIABLE, 'inert_variable', "Another tool's ${variable} stays text; nothing fills it"),
  ];
}
