import type { JsonObject } from '#api';
import {
  bodyOf,
  digestOf,
  EXTRAS,
  type Extras,
  FORMAT_VERSION,
  listedDescription,
  MARK,
  type Switched,
  templateOf,
} from './layout.js';

const MAX_SPREAD_LINES = 1000;
/** What some YAML parser refuses or takes for a line end, and `---`, at which simple readers end the front matter. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g;

const escaped = (json: string) => json.replace(UNSAFE, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`);
const quoted = (text: string) => escaped(JSON.stringify(text));

/** A SKILL.md that reads back as exactly this skill. */
export function writeSkillFile(skill: Switched & { slug: string }): string {
  const { slug, template } = skill;
  const description = listedDescription(slug, skill.description);
  const { before, body, after } = bodyOf(template);
  const spacing: Extras = {
    before: before || undefined,
    after: after || undefined,
    'line-ends': template.includes('\r\n') ? 'crlf' : undefined,
  };
  const extras: Extras = {
    name: skill.name === slug ? undefined : skill.name,
    description: skill.description === description ? undefined : skill.description,
    'input-schema': jsonOf(skill.inputSchema),
    'default-params': Object.keys(skill.defaultParams).length > 0 ? jsonOf(skill.defaultParams) : undefined,
    strict: skill.strict ? 'true' : undefined,
    enabled: skill.enabled ? undefined : 'false',
    ...(templateOf(body, spacing) === template ? spacing : { template }),
    base: digestOf(skill),
  };
  const metadata = EXTRAS.flatMap((key) => {
    const value = extras[key];
    if (value === undefined) return [];
    const isJson = key === 'input-schema' || key === 'default-params';
    return [`  ${MARK}-${key}: ${isJson ? `|-\n${value.replace(/^/gm, '    ')}` : quoted(value)}`];
  });
  const isPlain = /^[a-z]/.test(slug) && !/^(y|n|yes|no|on|off|true|false|null|e-?\d+)$/.test(slug);
  const head = [`name: ${isPlain ? slug : quoted(slug)}`, `description: ${quoted(description)}`, 'metadata:'];
  return ['---', ...head, `  ${MARK}: ${quoted(FORMAT_VERSION)}`, ...metadata, '---', '', `${body}\n`].join('\n');
}

function jsonOf(value: JsonObject): string {
  const spread = JSON.stringify(value, null, 2);
  return escaped(spread.split('\n').length > MAX_SPREAD_LINES ? JSON.stringify(value) : spread);
}
