import { type JsonObject, type Preview, Refusal, refusalOf, type SkillContent, type Warning } from '#api';
import { parametersOf, resolveParams } from '#contract';
import { hasMaskShape, type Masker } from '#dlp';
import { bindSlashText, type Compiled, Compiler, defusedForm, type Marker, wrap } from '#template';
import { replaceAssembledShapes, shapeBeginningOf } from './assembled-shapes.js';

/** `content` must never change: what is worked out from it is kept for as long as the object lives. */
export interface CalledSkill {
  slug: string;
  content: SkillContent;
}

export interface CallInput {
  /** As typed, if the call came with one. */
  message: string | undefined;
  /** What `parseSlash` left, or parameters. `typed` is false where every value had to be sent as text, as in MCP. */
  args: { text: string } | { params: JsonObject; typed: boolean };
  budgetTokens?: number;
}

export interface CallResult extends Preview {
  maskedMessage: string | null;
}

export function runCall(skill: CalledSkill, { message, args, budgetTokens }: CallInput, masker: Masker): CallResult {
  const { content } = skill;
  const params =
    'text' in args
      ? resolveParams(content, bind(content, args.text), false)
      : resolveParams(content, args.params, args.typed);
  const compiler = compilerFor(content, masker);
  const reserve = (shape: string) => masker.reserveShapesIn(shape);
  const mayAssemble = mayAssembleShape(content, params);
  // Reserved before masking, the number of an assembled shape is passed over, like that of a shape that is spelt out.
  if (mayAssemble) replaceAssembledShapes(compiler.piecesOf(params), reserve);
  const masked = masker.mask({ message, params });
  const withLiterals = mayAssemble ? replaceAssembledShapes(compiler.piecesOf(masked.params), reserve) : undefined;
  const compiled = withLiterals ? Compiler.compilePieces(withLiterals) : compiler.compile(masked.params);
  masker.workload.countCompiled(compiled.prompt.length);
  const { prompt, context, warnings } = previewOf(skill.slug, compiled);
  if (budgetTokens !== undefined && context.tokens > budgetTokens) throw overBudget(context.tokens, budgetTokens);
  return { maskedMessage: masked.message ?? null, prompt, context, warnings };
}

/** What a call with these JSON parameters would give, with nothing masked. */
export function previewCall(skill: CalledSkill, params: JsonObject): Preview {
  return previewOf(
    skill.slug,
    preparedFrom(skill.content).compiler.compile(resolveParams(skill.content, params, true)),
  );
}

function bind(content: SkillContent, text: string): JsonObject {
  const binding = bindSlashText(text, parametersOf(content));
  if ('faults' in binding) throw refusalOf('invalid_params', binding.faults);
  return binding.params;
}

function previewOf(slug: string, compiled: Compiled): Preview {
  return { prompt: compiled.prompt, context: wrap(slug, compiled), warnings: compiled.defused.map(defusedWarning) };
}

const compilerOf = (content: SkillContent, template: string) =>
  new Compiler(template, new Set(parametersOf(content).declared));

const prepared = new WeakMap<SkillContent, { compiler: Compiler; holdsMaskShape: boolean; beginsMaskShape: boolean }>();

function preparedFrom(content: SkillContent) {
  let entry = prepared.get(content);
  if (!entry) {
    const compiler = compilerOf(content, content.template);
    const beginsMaskShape = compiler.texts.some(shapeBeginningOf);
    entry = { compiler, holdsMaskShape: hasMaskShape(content.template), beginsMaskShape };
    prepared.set(content, entry);
  }
  return entry;
}

/** A template is compiled anew only if it spells a mask that the conversation has already given out. */
function compilerFor(content: SkillContent, masker: Masker): Compiler {
  const { compiler, holdsMaskShape } = preparedFrom(content);
  const template = holdsMaskShape ? masker.reserveShapesIn(content.template) : content.template;
  return template === content.template ? compiler : compilerOf(content, template);
}

/** Whether the template and a value, or two values, could join into a mask shape, as in `[SECRET_{{n}}]`. */
function mayAssembleShape(content: SkillContent, params: ReadonlyMap<string, unknown>): boolean {
  if (preparedFrom(content).beginsMaskShape) return true;
  for (const value of params.values()) if (typeof value === 'string' && shapeBeginningOf(value)) return true;
  return false;
}

/** It shows the defused form only, since a host may pass warnings on to a model. */
const defusedWarning = (marker: Marker): Warning => ({
  code: 'marker_defused',
  message: `The parameters put a ${marker.kind} marker (${marker.family}) into the prompt. It was defused as ${defusedForm(marker)}`,
});

const overBudget = (tokens: number, budgetTokens: number) =>
  new Refusal(
    'over_budget',
    `The context entry needs about ${tokens} tokens, and the budget is ${budgetTokens}. Send less text or raise budgetTokens.`,
    { tokens, budgetTokens },
  );
