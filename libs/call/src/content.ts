import { type Fault, Refusal, type SkillContent, type Warning } from '#api';
import { adviseOnContract, checkContract, declaredProperties } from '#contract';
import { lineCounter, parseTemplate, placeholdersOf } from '#template';
import { sizeFaults } from './limits.js';
import { MAX_LISTED, refuseIfAny } from './listing.js';
import { adviseOnSensitiveValues, redactorFor } from './secrets.js';
import { toolMarkersOf } from './tool-markers.js';

/** Refuses content that may not be saved. A patch is checked on the merged result. */
export function checkContent(content: SkillContent): void {
  refuseIfAny('invalid_request', sizeFaults(content));
  try {
    checkContract(content);
    refuseIfAny('undeclared_placeholder', undeclaredPlaceholders(content));
    refuseIfAny('forbidden_marker', forbiddenMarkers(content));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const redact = redactorFor(content);
    const errors = (error.particulars.errors ?? []).map(redact);
    throw new Refusal(error.code, redact({ message: error.message }).message, { ...error.particulars, errors });
  }
}

/** Advice on content that `checkContent` accepts. */
export function adviseOn(content: SkillContent): Warning[] {
  const softMarkers = toolMarkersOf(content)
    .filter(({ marker }) => marker.soft)
    .slice(0, MAX_LISTED)
    .map(({ marker, path, line }) => ({
      code: 'soft_marker',
      message: `${marker.text} is a tool-call marker for ${marker.family} models; reword it if they will read this skill`,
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
      message: `holds ${marker.text}, a tool-call marker for ${marker.family} models; remove or reword it`,
    }));
}
