import { Value } from '@sinclair/typebox/value';
import { type JsonObject, SkillContent } from '#api';
import { isObject } from '#contract';
import { CONTENT_FIELDS, type ContentField, contentOfDraft } from '#domain';
import { placeholdersOf } from '#template';
import { slugOriginOf, warnOfComments } from '../common-fields.js';
import type { Document } from '../document.js';
import { fileFault, type FileSkill, type SkillFile } from '../file-skill.js';
import type { Field } from '../front-matter.js';
import { nameFromPath } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import {
  EXTRAS,
  type Extras,
  FORMAT_VERSION,
  keyOf,
  listedDescription,
  METADATA_FIELDS,
  METADATA_KEY,
  templateOf,
} from './layout.js';

const SKILLOG_KEY = new RegExp(String.raw`(?:^|[\s{,"'])${METADATA_KEY}(?:-[a-z-]+)?["']?:`);

/** Searches the raw lines, so that broken YAML is reported and not read as another tool's file. */
export const isSkillogFile = ({ fields }: Document): boolean =>
  fields.get('metadata')?.source.some((line) => SKILLOG_KEY.test(line)) ?? false;

export function readSkillogFile(file: SkillFile, { fields, body }: Document): FileSkill {
  const slugOrigin = slugOriginOf(fields, 'folder');
  const { slug } = chooseSlug([fields.get('name')?.text, nameFromPath(file)], slugOrigin);
  const metadata = new Metadata(fields.get('metadata'));
  const { extras } = metadata;

  const listed = fields.get('description')?.text ?? '';
  const isUnedited = extras.description !== undefined && listedDescription(slug, extras.description) === listed;
  const template = templateOf(body.text, extras);
  const content = contentOfDraft(slug, {
    name: extras.name,
    description: isUnedited ? (extras.description ?? '') : listed,
    template,
    ...Object.fromEntries(METADATA_FIELDS.map((field) => [field, metadata.read(field)])),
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
  const warnings = warnOfComments(fields);
  return { slug, slugOrigin, versions: [{ content, labels: [], lineOf }], enabled, base: extras.base, warnings };
}

/** Infers a schema for a hand-written file that has none. */
function schemaFor(template: string): JsonObject {
  const properties = placeholdersOf(template).map((name) => [name, { type: 'string', description: name }] as const);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

class Metadata {
  readonly extras: Extras = {};

  constructor(private readonly field: Field | undefined) {
    if (!field) return;
    if (!isObject(field.value))
      throw fileFault(field.line, '`metadata` is not valid YAML. Check its quotes and indentation');
    for (const [key, value] of Object.entries(field.value)) {
      const name = key.slice(METADATA_KEY.length + 1);
      const extra = EXTRAS.find((it) => it === name);
      if (key === METADATA_KEY && value !== FORMAT_VERSION && value !== Number(FORMAT_VERSION)) {
        throw fileFault(
          this.lineOf(''),
          `Only \`${METADATA_KEY}: "${FORMAT_VERSION}"\` can be read. Upgrade Skillog, or correct it`,
        );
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
