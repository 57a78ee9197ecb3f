import type { Document } from '../document.js';
import type { FileSkill, SkillFile } from '../file-skill.js';
import { parameterName, placeNameOf, slugFrom } from '../naming.js';
import { warnAt } from '../passage.js';
import { convert, spanOf, textParameter } from './conversion.js';
import { describedBy, namingBy, warnOfFields } from './described.js';

/** A name starts as a word does, which leaves out the shell's `${input:-default}`. A hint may hold a pair of braces. */
const INPUT_VARIABLE = /\$\{input: ?([\p{L}_][^:|{}\n]*)(?:[:|]((?:[^{}\n]|\{[^{}\n]*\})*))?\}/gu;
const EDITOR_VARIABLE =
  /\$\{(?:selection|selectedText|file(?:Basename(?:NoExtension)?|Dirname)?|workspaceFolder(?:Basename)?)\}/g;
const INCLUDE = /#file:\S|\]\(\.{1,2}\//g;

export function readCopilotPrompt(file: SkillFile, { fields, body }: Document): FileSkill {
  const naming = namingBy(fields, 'file');
  const slug = slugFrom([fields.get('name')?.text, placeNameOf(file)], naming);
  const hints = new Map<string, string | undefined>();
  const substitutions = Array.from(body.text.matchAll(INPUT_VARIABLE), (match) => {
    const name = parameterName(match[1] ?? '');
    hints.set(name, hints.get(name) || match[2]?.trim());
    return { ...spanOf(match), name };
  });
  const parameters = new Map([...hints].map(([name, hint]) => [name, textParameter(hint || name)]));
  return {
    slug,
    naming,
    versions: [convert({ slug, ...describedBy(fields), body, substitutions, parameters })],
    warnings: [
      ...warnOfFields(fields),
      ...warnAt(
        body,
        EDITOR_VARIABLE,
        'inert_variable',
        'An editor variable stays text; type its content after the command',
      ),
      ...warnAt(body, INCLUDE, 'inert_include', 'A reference to a file stays text; the file is not read'),
    ],
  };
}
