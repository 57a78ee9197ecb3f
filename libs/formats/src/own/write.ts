import { isDeepStrictEqual } from 'node:util';
import { Scalar } from 'yaml';
import { isObject } from '#contract';
import { emptyValueOf } from '#domain';
import { tagsIn } from '../kept-fields.js';
import { agentFrontMatterOf, writeDocument } from '../skill-md.js';
import { writeArguments } from '../agent-arguments.js';
import { agentTemplateOf, frontMatterFrom, isSame, shownFrontMatterOf } from './exact-copies.js';
import {
  bodyOf,
  type ContentAndEnabled,
  digestOf,
  EXTRAS,
  type Extras,
  FORMAT_VERSION,
  isMetadataKey,
  keyOf,
  METADATA_FIELDS,
  METADATA_KEY,
} from './layout.js';

const MAX_PRETTY_LINES = 1000;

/**
 * Writes the SKILL.md that agents get, with keys under `metadata` that make it read back as exactly
 * this skill. The files beside it are not listed.
 */
export function writeSkillFile(skill: ContentAndEnabled & { slug: string }, base = digestOf(skill)): string {
  const { slug, template, tags = [], frontMatter = {} } = skill;
  const fields = agentFrontMatterOf(slug, skill);
  const { before, body, after } = bodyOf(template);
  const spacing: Extras = {
    before: before || undefined,
    after: after || undefined,
    'line-ends': template.includes('\r\n') ? 'crlf' : undefined,
  };
  const shown = shownFrontMatterOf(skill);
  const used = METADATA_FIELDS.filter(
    // A file without a schema would be given an inferred one.
    (field) => field === 'inputSchema' || !isDeepStrictEqual(skill[field], emptyValueOf(field)),
  );
  const extras: Partial<Record<string, string | number | boolean | object | null>> = {
    name: skill.name === slug ? undefined : skill.name,
    description: skill.description === fields.description ? undefined : skill.description,
    ...Object.fromEntries(used.map((field) => [keyOf(field), skill[field]])),
    tags: isDeepStrictEqual(tags, tagsIn(frontMatter)) ? undefined : tags,
    'front-matter': isSame(frontMatterFrom(shown, skill), frontMatter) ? undefined : frontMatter,
    enabled: skill.enabled ? undefined : 'false',
    ...(agentTemplateOf(writeArguments(body, skill), shown, skill, spacing) === template ? spacing : { template }),
    base,
  };
  const own = EXTRAS.flatMap((key) => {
    const value = extras[key];
    return value === undefined ? [] : [[`${METADATA_KEY}-${key}`, scalarOf(value)] as const];
  });
  const metadataKey = Object.keys(fields).findLast(isMetadataKey) ?? 'metadata';
  const others = isObject(fields[metadataKey]) ? fields[metadataKey] : {};
  const metadata = { ...others, [METADATA_KEY]: FORMAT_VERSION, ...Object.fromEntries(own) };
  return writeDocument({ ...fields, [metadataKey]: metadata }, skill);
}

/** The Agent Skills specification allows only texts under `metadata`, so the rest is JSON. */
function scalarOf(value: string | number | boolean | object | null): Scalar {
  if (typeof value !== 'object') return Object.assign(new Scalar(String(value)), { type: Scalar.QUOTE_DOUBLE });
  const pretty = JSON.stringify(value, null, 2);
  const json = pretty.split('\n').length > MAX_PRETTY_LINES ? JSON.stringify(value) : pretty;
  return Object.assign(new Scalar(json), { type: Scalar.BLOCK_LITERAL });
}
