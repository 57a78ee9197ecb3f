import { type ErrorCode, type Fault, isTag, Refusal, refusalOf, type SkillContent, TAG_RULE, type Warning } from '#api';
import { adviseOnContract, checkContract, declaredProperties, MAX_FAULTS } from '#contract';
import { findMarkers, lineCounter, type Marker, parseTemplate, placeholdersOf, staticTextOf } from '#template';
import { fileFaults } from './files.js';
import { frontMatterFaults } from './front-matter.js';
import { adviseOnSensitiveValues, redactorFor, secretFaults } from './secrets.js';

export const MAX_NAME_CHARACTERS = 200;
export const MAX_DESCRIPTION_CHARACTERS = 4096;
export const MAX_TEMPLATE_BYTES = 512 * 1024;

function sizeFaults({ name, description, template }: SkillContent): Fault[] {
  const sizes = [
    { path: 'name', size: codePointsOf(name), limit: MAX_NAME_CHARACTERS, unit: 'characters' },
    { path: 'description', size: codePointsOf(description), limit: MAX_DESCRIPTION_CHARACTERS, unit: 'characters' },
    { path: 'template', size: Buffer.byteLength(template), limit: MAX_TEMPLATE_BYTES, unit: 'bytes' },
  ];
  return sizes
    .filter(({ size, limit }) => size > limit)
    .map(({ path, size, limit, unit }) => ({ path, message: `has ${size} ${unit}; shorten it to at most ${limit}` }));
}

const codePointsOf = (text: string) => Array.from(text).length;

function tagFaults({ tags = [] }: SkillContent): Fault[] {
  return tags.flatMap((tag, index) => {
    const path = `tags[${index}]`;
    if (!isTag(tag)) return { path, message: `must have ${TAG_RULE}` };
    return tags.indexOf(tag) === index ? [] : { path, message: 'is in the list already' };
  });
}

export function refuseIfAny(code: ErrorCode, faults: Fault[]): void {
  if (faults.length === 0) return;
  const listed = faults.slice(0, MAX_FAULTS);
  if (faults.length > MAX_FAULTS) listed.push({ path: '', message: `and ${faults.length - MAX_FAULTS} more` });
  throw refusalOf(code, listed);
}

/** Refuses content that may not be saved. A patch is checked on the merged result. */
export function checkContent(content: SkillContent): void {
  refuseIfAny('invalid_request', [
    ...sizeFaults(content),
    ...tagFaults(content),
    ...frontMatterFaults(content.frontMatter),
    ...fileFaults(content),
  ]);
  try {
    checkContract(content);
    refuseIfAny('undeclared_placeholder', undeclaredPlaceholders(content));
    refuseIfAny('forbidden_marker', forbiddenMarkers(content));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const redact = redactorFor(content);
    const errors = (error.extensions.errors ?? []).map(redact);
    throw new Refusal(error.code, redact({ message: error.message }).message, { ...error.extensions, errors });
  }
}

/** Refuses fields that hold a full-length prefixed token, a private key block or a JWT. */
export function checkSecrets(fields: Record<string, unknown>): void {
  refuseIfAny('secret_in_template', secretFaults(fields));
}

/** Lists the warnings for content that `checkContent` has accepted. */
export function adviseOn(content: SkillContent): Warning[] {
  const softMarkers = toolMarkersOf(content)
    .filter(({ marker }) => marker.soft)
    .slice(0, MAX_FAULTS)
    .map(({ marker, path, line }) => ({
      code: 'soft_marker',
      message: `${marker.text} is a tool-call marker for ${marker.family} LLMs; reword it if they will read this skill`,
      path,
      line,
    }));
  const advice = [...adviseOnContract(content, new Set(placeholdersOf(content.template))), ...softMarkers];
  const warnings = [...advice, ...adviseOnSensitiveValues(content)];
  return warnings.length === 0 ? warnings : warnings.map(redactorFor(content));
}

function undeclaredPlaceholders({ template, inputSchema }: SkillContent): Fault[] {
  const settled = new Set(declaredProperties(inputSchema));
  const lineAt = lineCounter(template);
  const faults: Fault[] = [];
  for (const part of parseTemplate(template)) {
    if (part.kind !== 'placeholder' || settled.has(part.name)) continue;
    settled.add(part.name);
    faults.push({
      path: 'template',
      line: lineAt(part.start),
      message: `{{${part.name}}} is not in inputSchema.properties; declare it there, or put a backslash before it to keep it as text`,
    });
  }
  return faults;
}

function forbiddenMarkers(content: SkillContent): Fault[] {
  return toolMarkersOf(content)
    .filter(({ marker }) => !marker.soft)
    .map(({ marker, path, line }) => ({
      path,
      line,
      message: `holds ${marker.text}, a tool-call marker for ${marker.family} LLMs; remove or reword it`,
    }));
}

/** A long key is shortened in a path, because every fault below that key repeats it. */
const MAX_QUOTED_KEY = 64;

interface PlacedMarker {
  marker: Marker;
  path: string;
  line: number;
}

/** Finds tool-call markers in the text that can reach an LLM. Check the schema's depth first. */
function toolMarkersOf({ template, name, description, inputSchema, frontMatter }: SkillContent): PlacedMarker[] {
  return [
    ...markersIn(staticTextOf(template), 'template'),
    ...markersIn(name, 'name'),
    ...markersIn(description, 'description'),
    ...markersIn(inputSchema, 'inputSchema'),
    ...markersIn(frontMatter, 'frontMatter'),
  ];
}

/** Searches each key and string alone, since escapes in JSON text would hide some markers. */
function markersIn(value: unknown, path: string): PlacedMarker[] {
  if (typeof value === 'string') {
    return findMarkers(value).flatMap(({ marker, line }) => (marker.kind === 'tool' ? [{ marker, path, line }] : []));
  }
  if (Array.isArray(value)) return value.flatMap((item, index) => markersIn(item, `${path}[${index}]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const inner = `${path}.${key.length > MAX_QUOTED_KEY ? `${key.slice(0, MAX_QUOTED_KEY)}…` : key}`;
    return [...markersIn(key, inner), ...markersIn(item, inner)];
  });
}
