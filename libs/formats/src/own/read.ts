import type { JsonObject } from '#api';
import { isObject } from '#contract';
import { placeholdersOf } from '#template';
import { slugOriginOf, warnOfComments } from '../common-fields.js';
import type { Document } from '../document.js';
import { fileFault, type FileSkill, type SkillFile } from '../file-skill.js';
import type { Field } from '../front-matter.js';
import { nameFromPath } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import {
  type Extra,
  EXTRAS,
  type Extras,
  FORMAT_VERSION,
  listedDescription,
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
  const content = {
    name: extras.name ?? slug,
    description: isUnedited ? (extras.description ?? '') : listed,
    template,
    inputSchema: metadata.object('input-schema') ?? schemaFor(template),
    defaultParams: metadata.object('default-params') ?? {},
    strict: metadata.flag('strict') ?? false,
  };

  const linesBefore = (extras.before ?? '').split('\n').length - 1;
  const lineOf = (path: string, line = 1) => {
    if (path === 'template') return body.fileLine(Math.max(1, line - linesBefore));
    if (path === 'description') return fields.get('description')?.line ?? 1;
    return metadata.lineOf(
      path === 'name' ? 'name' : path.startsWith('defaultParams') ? 'default-params' : 'input-schema',
    );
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

  flag(name: Extra): boolean | undefined {
    const text = this.extras[name]?.toLowerCase();
    if (text === undefined) return undefined;
    if (text === 'true' || text === 'false') return text === 'true';
    throw fileFault(this.lineOf(name), `${METADATA_KEY}-${name} must be "true" or "false"`);
  }

  object(name: Extra): JsonObject | undefined {
    const text = this.extras[name];
    if (text === undefined) return undefined;
    const fault = fileFault(
      this.lineOf(name),
      `${METADATA_KEY}-${name} is not a JSON object. Check its commas and quotes`,
    );
    let value: unknown;
    try {
      value = JSON.parse(text);
      // `JSON.parse` accepts nesting so deep that `stringify`, which is needed later, throws.
      JSON.stringify(value);
    } catch {
      throw fault;
    }
    if (!isObject(value)) throw fault;
    return value;
  }
}
