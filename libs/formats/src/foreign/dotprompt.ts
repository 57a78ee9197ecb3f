import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import { nameAndDescriptionOf, slugOriginOf, warnOfFields } from '../common-fields.js';
import { readWithComments } from '../document.js';
import { fileFault, type FileSkill, type SkillFile } from '../file-skill.js';
import { isPartial, stemOf } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import { warnAtLines } from '../source-text.js';
import { convert } from './conversion.js';
import { readExpressions } from './handlebars.js';
import { type Parameter, textParameter } from './parameters.js';
import { jsonSchemaOf } from './picoschema.js';

const ownProperty = (object: unknown, key: string) =>
  isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;

export function readDotprompt(file: SkillFile): FileSkill {
  if (isPartial(file.segments.at(-1))) {
    throw fileFault(
      1,
      'A name that starts with _ marks a partial, which is no skill. Leave the file out, or rename it',
    );
  }
  const { fields, body } = readWithComments(file.text);
  const slugOrigin = slugOriginOf(fields, 'file');
  const name = fields.get('name')?.text;
  const variant = fields.get('variant')?.text;
  const choice = chooseSlug([name && variant ? `${name}.${variant}` : name, stemOf(file)], slugOrigin);
  const { substitutions, paths, dividers } = readExpressions(body);

  const input = fields.get('input');
  const line = input?.line ?? 1;
  if (input?.isYaml === false) throw fileFault(line, '`input` is not valid YAML. Check its colons and indentation');
  const { schema, unknownTypes } = jsonSchemaOf(ownProperty(input?.value, 'schema'));
  const defaults = ownProperty(input?.value, 'default');
  const parameters = parametersOf(schema, defaults, paths);
  const { properties, required, ...keywords } = schema;

  const described = nameAndDescriptionOf(fields);
  const lines = { ...described.lines, inputSchema: line, defaultParams: line };
  const unknown = `These types are defined outside the file, so any value is taken for them: ${unknownTypes.join(', ')}`;
  return convert(choice, { ...described, lines, body, substitutions, parameters, schema: keywords }, [
    ...warnOfFields(fields, ['input', 'variant']),
    ...warnAtLines(unknownTypes.length > 0 ? [line] : [], 'unknown_type', unknown),
    ...warnAtLines(dividers, 'roles_dropped', 'A role or section marker is dropped: a skill is one user message'),
  ]);
}

/** The schema's parameters in order, then undeclared variables. An unused one is never required. */
function parametersOf(schema: JsonObject, defaults: unknown, paths: Map<string, string[]>): Map<string, Parameter> {
  const roots = new Set([...paths.values()].map(([root]) => root));
  const parameters = new Map<string, Parameter>();
  for (const name of Object.keys(isObject(schema.properties) ? schema.properties : {})) {
    const parameter = parameterAt(schema, defaults, [name]);
    if (paths.has(name)) parameters.set(name, parameter);
    else if (!roots.has(name)) parameters.set(name, { ...parameter, required: false, byNameOnly: true });
  }
  for (const [name, path] of paths) parameters.set(name, parameterAt(schema, defaults, path));
  return parameters;
}

function parameterAt(root: JsonObject, defaults: unknown, path: string[]): Parameter {
  let schema: unknown = root;
  let required = true;
  for (const key of path) {
    const names = ownProperty(schema, 'required');
    required &&= isList(names) && names.includes(key);
    schema = ownProperty(ownProperty(schema, 'properties'), key);
  }
  const fallback = path.reduce(ownProperty, defaults) ?? undefined;
  if (isObject(schema)) return { schema, required, default: fallback };
  const isText = fallback === undefined || typeof fallback === 'string';
  return { schema: isText ? textParameter(path.join('.')).schema : {}, required: true, default: fallback };
}
