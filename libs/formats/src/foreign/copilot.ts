import { nameAndDescriptionOf, slugOriginOf, warnOfFields } from '../common-fields.js';
import type { Document } from '../document.js';
import type { FileSkill, SkillFile } from '../file-skill.js';
import { nameFromPath, parameterName } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import { proseOf, spanOf, warnAt, warnAtSpans } from '../source-text.js';
import { convert } from './conversion.js';
import { type Parameter, requiredText } from './parameters.js';

/** Matches `${input:name}` and `${input:name:hint}`, but not the shell's `${input:-default}`. */
const INPUT_VARIABLE = /\$\{input: ?([\p{L}_][^:|{}\n]*)(?:[:|]((?:[^{}\n]|\{[^{}\n]*\})*))?\}/gu;
const EDITOR_VARIABLE =
  /\$\{(selection|selectedText|file(?:Basename(?:NoExtension)?|Dirname)?|workspaceFolder(?:Basename)?)\}/g;
const INCLUDE = /#file:\S|\]\(\.{1,2}\//g;
/** The keys that mean the same in a SKILL.md. Copilot's `model` and `agent` do not. */
const KEPT_KEYS = ['argument-hint', 'compatibility', 'disable-model-invocation', 'license', 'metadata', 'tags'];

export function readCopilotPrompt(file: SkillFile, { fields, body }: Document): FileSkill {
  const choice = chooseSlug([fields.get('name')?.text, nameFromPath(file)], slugOriginOf(fields, 'file'));
  const hints = new Map<string, string | undefined>();
  const inputs = Array.from(body.text.matchAll(INPUT_VARIABLE), (match) => {
    const name = parameterName(match[1] ?? '');
    hints.set(name, hints.get(name) || match[2]?.trim());
    return { ...spanOf(match), name };
  });
  const parameters = new Map<string, Parameter>();
  for (const [name, hint = ''] of hints) {
    parameters.set(name, { ...requiredText(hint || name), required: !/\boptional\b/i.test(hint) });
  }

  const { fromEditor, inCode } = editorVariablesOf(body.text);
  for (const { name } of fromEditor) {
    if (!parameters.has(name))
      parameters.set(name, { ...requiredText(name), byNameOnly: name.startsWith('workspace') });
  }
  const substitutions = [...inputs, ...fromEditor].sort((a, b) => a.start - b.start);
  const unfilled = [...new Set(fromEditor.map(({ name }) => name))].join(', ');
  const message = `No editor fills ${unfilled}: each is a parameter that the caller must give`;
  const frontMatter = Object.fromEntries(
    [...fields].flatMap(([key, it]) => (KEPT_KEYS.includes(key) ? [[key, it.value]] : [])),
  );
  return convert(choice, { ...nameAndDescriptionOf(fields), frontMatter, body, substitutions, parameters }, [
    ...warnOfFields(fields, KEPT_KEYS),
    ...warnAtSpans(body, fromEditor, 'system_variable', message),
    ...warnAtSpans(body, inCode, 'kept_as_text', "This variable is taken for the code's own, and stays text"),
    ...warnAt(body, INCLUDE, 'inert_include', 'A reference to a file stays text; the file is not read'),
  ]);
}

/**
 * Finds the variables that VS Code fills. In a code block, `${file}` is usually a script's own
 * variable, so only the selection, or a variable alone on its line, counts there. A variable inside
 * an input's hint never counts.
 */
function editorVariablesOf(source: string) {
  const text = source.replace(INPUT_VARIABLE, (input) => '_'.repeat(input.length));
  const prose = proseOf(text);
  const alone = new Set(
    Array.from(text.matchAll(/^([ \t]*)\$\{\w+\}[ \t]*$/gm), (it) => it.index + (it[1]?.length ?? 0)),
  );
  const all = Array.from(text.matchAll(EDITOR_VARIABLE), (match) => ({ ...spanOf(match), name: match[1] ?? '' }));
  const counts = ({ start, name }: (typeof all)[number]) =>
    prose[start] === '$' || name.startsWith('select') || alone.has(start);
  return { fromEditor: all.filter(counts), inCode: all.filter((it) => !counts(it)) };
}
