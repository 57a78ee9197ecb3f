import { isDeepStrictEqual } from 'node:util';
import { emptyValueOf } from '#domain';
import {
  bodyOf,
  type ContentAndEnabled,
  digestOf,
  EXTRAS,
  type Extras,
  FORMAT_VERSION,
  keyOf,
  listedDescription,
  METADATA_FIELDS,
  METADATA_KEY,
  templateOf,
} from './layout.js';

const MAX_PRETTY_LINES = 1000;
/** Characters that some YAML parsers reject, and `---`, which ends front matter for some tools. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;

const escaped = (json: string) => json.replace(UNSAFE, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`);
const quoted = (text: string) => escaped(JSON.stringify(text));

/** Writes a SKILL.md that reads back as exactly this skill. */
export function writeSkillFile(skill: ContentAndEnabled & { slug: string }): string {
  const { slug, template } = skill;
  const description = listedDescription(slug, skill.description);
  const { before, body, after } = bodyOf(template);
  const spacing: Extras = {
    before: before || undefined,
    after: after || undefined,
    'line-ends': template.includes('\r\n') ? 'crlf' : undefined,
  };
  const used = METADATA_FIELDS.filter(
    // A file without a schema would be given an inferred one.
    (field) => field === 'inputSchema' || !isDeepStrictEqual(skill[field], emptyValueOf(field)),
  );
  const extras: Partial<Record<string, string | number | boolean | object>> = {
    name: skill.name === slug ? undefined : skill.name,
    description: skill.description === description ? undefined : skill.description,
    ...Object.fromEntries(used.map((field) => [keyOf(field), skill[field]])),
    enabled: skill.enabled ? undefined : 'false',
    ...(templateOf(body, spacing) === template ? spacing : { template }),
    base: digestOf(skill),
  };
  const metadata = EXTRAS.flatMap((key) => {
    const value = extras[key];
    if (value === undefined) return [];
    const text = typeof value === 'object' ? `|-\n${jsonOf(value).replace(/^/gm, '    ')}` : quoted(String(value));
    return [`  ${METADATA_KEY}-${key}: ${text}`];
  });
  const isPlain = /^[a-z]/.test(slug) && !/^(y|n|yes|no|on|off|true|false|null|e-?\d+)$/.test(slug);
  const head = [`name: ${isPlain ? slug : quoted(slug)}`, `description: ${quoted(description)}`, 'metadata:'];
  return ['---', ...head, `  ${METADATA_KEY}: ${quoted(FORMAT_VERSION)}`, ...metadata, '---', '', `${body}\n`].join(
    '\n',
  );
}

function jsonOf(value: object): string {
  const pretty = JSON.stringify(value, null, 2);
  return escaped(pretty.split('\n').length > MAX_PRETTY_LINES ? JSON.stringify(value) : pretty);
}
