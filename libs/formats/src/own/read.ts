import { Value } from '@sinclair/typebox/value';
import { type JsonObject, SkillContent } from '#api';
import { declaredProperties, isObject } from '#contract';
import { applyPatch, CONTENT_FIELDS, type ContentField, contentOfDraft } from '#domain';
import { placeholdersOf } from '#template';
import { splitDefaults, writeDefaults } from '../agent-arguments.js';
import { slugOriginOf, warnOfComments } from '../common-fields.js';
import type { Document } from '../document.js';
import { type Diagnostic, fileFault, type FileSkill, type SkillFile } from '../file-skill.js';
import type { Field } from '../front-matter.js';
import { frontMatterOf, tagsIn } from '../kept-fields.js';
import { nameFromPath } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import { type SourceText, spanOf, warnAtSpans } from '../source-text.js';
import { agentTemplateOf, frontMatterFrom, templateOf } from './exact-copies.js';
import {
  EXTRAS,
  type Extras,
  FORMAT_VERSION,
  keyOf,
  listedDescription,
  METADATA_FIELDS,
  METADATA_KEY,
  TEMPLATE_VERSION,
  withoutExtras,
} from './layout.js';

const SKILLOG_KEY = new RegExp(String.raw`(?:^|[\s{,"'])${METADATA_KEY}(?:-[a-z-]+)?["']?:`);

/** Searches the raw lines, so that broken YAML is reported and not read as another tool's file. */
export function isSkillogFile({ fields }: Document): boolean {
  const { source = [], value } = fields.get('metadata') ?? {};
  return source.some((line) => SKILLOG_KEY.test(line)) || (isObject(value) && METADATA_KEY in value);
}

export function readSkillogFile(file: SkillFile, document: Document): FileSkill {
  const { fields, body } = document;
  const slugOrigin = slugOriginOf(fields, 'folder');
  const { slug } = chooseSlug([fields.get('name')?.text, nameFromPath(file)], slugOrigin);
  const metadata = new Metadata(fields.get('metadata'));
  const { extras } = metadata;

  const listed = fields.get('description')?.text ?? '';
  const isUnedited = extras.description !== undefined && listedDescription(slug, extras.description) === listed;
  const stated = contentOfDraft(slug, {
    name: extras.name,
    description: isUnedited ? (extras.description ?? '') : listed,
    ...Object.fromEntries(METADATA_FIELDS.map((field) => [field, metadata.read(field)])),
  });
  const shown = withoutExtras(frontMatterOf(document));
  const { hasArguments } = metadata;
  const frontMatter = hasArguments ? frontMatterFrom(shown, stated, metadata.read('frontMatter')) : shown;
  const template = hasArguments
    ? agentTemplateOf(splitDefaults(body.text, stated).text, shown, { ...stated, frontMatter }, extras)
    : templateOf(body.text, extras);
  const content = applyPatch(stated, {
    template,
    frontMatter,
    tags: metadata.read('tags') ?? tagsIn(frontMatter),
    ...(extras['input-schema'] === undefined && { inputSchema: schemaFor(template) }),
  });

  const linesBefore = (extras.before ?? '').split('\n').length - 1;
  const lineOf = (path: string, line = 1) => {
    if (path === 'template') return body.fileLine(Math.max(1, line - linesBefore));
    if (path === 'description') return fields.get('description')?.line ?? 1;
    const field = CONTENT_FIELDS.find((it) => path.startsWith(it));
    return metadata.lineOf(keyOf(field ?? 'inputSchema'));
  };
  const enabled = metadata.flag('enabled') ?? true;
  const warnings = [...warnOfComments(fields), ...(hasArguments ? warnOfIdleEdits(body, content) : [])];
  const versions = [{ content, labels: [], lineOf }];
  return { slug, slugOrigin, versions, enabled, isOwnFormat: true, base: extras.base, warnings };
}

/** Warns of edits to an exported body that do not do what their author may expect. */
function warnOfIdleEdits(body: SourceText, content: SkillContent): Diagnostic[] {
  const declared = new Set(declaredProperties(content.inputSchema));
  const braces = [...body.text.matchAll(/\{\{ *([^{}\s]+) *\}\}/g)].filter(([, name = '']) => declared.has(name));
  const asText = `In a file with \`${METADATA_KEY}: "${FORMAT_VERSION}"\`, braces stay text. Write the parameter as the export does, with a $`;
  const { defaults, start } = splitDefaults(body.text, content);
  const stale = defaults === '' || defaults === writeDefaults(content).trim() ? [] : [{ start, end: start }];
  const ignored = `These defaults differ from those under \`metadata\`, which are the ones that count`;
  return [
    ...warnAtSpans(body, braces.map(spanOf), 'inert_variable', asText),
    ...warnAtSpans(body, stale, 'settings_left_out', ignored),
  ];
}

/** Infers a schema for a hand-written file that has none. */
function schemaFor(template: string): JsonObject {
  const properties = placeholdersOf(template).map((name) => [name, { type: 'string', description: name }] as const);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

class Metadata {
  readonly extras: Extras = {};
  /** Whether the body has `$` arguments, and not `{{placeholders}}`. */
  readonly hasArguments: boolean = false;

  constructor(private readonly field: Field | undefined) {
    if (!field) return;
    if (!isObject(field.value))
      throw fileFault(field.line, '`metadata` is not valid YAML. Check its quotes and indentation');
    for (const [key, value] of Object.entries(field.value)) {
      const name = key.slice(METADATA_KEY.length + 1);
      const extra = EXTRAS.find((it) => it === name);
      if (key === METADATA_KEY) {
        const version = [TEMPLATE_VERSION, FORMAT_VERSION].find((it) => value === it || value === Number(it));
        const fault = `\`${METADATA_KEY}\` must be "${TEMPLATE_VERSION}" or "${FORMAT_VERSION}". Upgrade Skillog, or correct it`;
        if (version === undefined) throw fileFault(this.lineOf(''), fault);
        this.hasArguments = version === FORMAT_VERSION;
      }
      if (!key.startsWith(`${METADATA_KEY}-`)) continue;
      if (!extra)
        throw fileFault(
          this.lineOf(name),
          `${key} is unknown. After "${METADATA_KEY}-" comes one of: ${EXTRAS.join(', ')}`,
        );
      if (typeof value === 'object')
        throw fileFault(this.lineOf(name), `${key} must be a string. Put it in quotes, or after |-`);
      this.extras[extra] = typeof value === 'string' ? value : JSON.stringify(value);
    }
  }

  lineOf(name: string): number {
    const key = name === '' ? `${METADATA_KEY}:` : `${METADATA_KEY}-${name}:`;
    const index = this.field?.source.findIndex((line) => line.trimStart().startsWith(key)) ?? 0;
    return (this.field?.line ?? 1) + Math.max(0, index);
  }

  flag(name: string): boolean | undefined {
    const text = this.extras[name]?.toLowerCase();
    if (text === undefined) return undefined;
    if (text === 'true' || text === 'false') return text === 'true';
    throw fileFault(this.lineOf(name), `${METADATA_KEY}-${name} must be "true" or "false"`);
  }

  /** A content field's value. Texts and flags are stored as they are, and the rest as JSON. */
  read<Name extends ContentField>(field: Name): SkillContent[Name] | undefined;
  read(field: ContentField): unknown {
    const [name, schema] = [keyOf(field), SkillContent.properties[field]];
    const text = this.extras[name];
    if (text === undefined || schema.type === 'string') return text;
    if (schema.type === 'boolean') return this.flag(name);
    try {
      const value: unknown = JSON.parse(text);
      // `JSON.parse` accepts nesting so deep that `stringify`, which is needed later, throws.
      JSON.stringify(value);
      if (Value.Check(schema, value)) return value;
    } catch {
      // Text that does not parse gets the same fault as a value of the wrong type.
    }
    const fault = `${METADATA_KEY}-${name} is not a JSON ${schema.type}. Check its commas and quotes`;
    throw fileFault(this.lineOf(name), fault);
  }
}
