import { type JsonObject, type Preview, Refusal, refusalOf, type SkillContent, type Trial, type Warning } from '#api';
import { memoize, parametersOf, resolveParams } from '#contract';
import { hasMaskShape, type Masker } from '#dlp';
import { bindSlashText, type Compiled, Compiler, defusedForm, type Marker, wrap } from '#template';
import { replaceAssembledShapes, shapeBeginningOf } from './assembled-shapes.js';

/** The skill to call. Work is cached for each `content` object, so it must never be mutated. */
export interface CalledSkill {
  slug: string;
  content: SkillContent;
}

const withoutFiles = memoize(({ files, ...content }: SkillContent): SkillContent => content);

/** A call never needs the list of files, which would be slow to copy to a worker thread. */
export const calledSkillOf = ({ slug, content }: CalledSkill): CalledSkill => ({
  slug,
  content: content.files ? withoutFiles(content) : content,
});

export interface CallInput {
  /** The chat message as the user typed it, if the call came with one. */
  message: string | undefined;
  /** Slash text, or parameters. `typed` is false if all values came as strings, as in MCP. */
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
  // A mask shape that the pieces form is reserved first, so that no real mask gets its number.
  if (mayAssemble) replaceAssembledShapes(compiler.piecesOf(params), reserve);
  const masked = masker.mask({ message, params });
  const withLiterals = mayAssemble ? replaceAssembledShapes(compiler.piecesOf(masked.params), reserve) : undefined;
  const compiled = withLiterals ? Compiler.compilePieces(withLiterals) : compiler.compile(masked.params);
  masker.workload.countCompiled(compiled.prompt.length);
  const { prompt, context, warnings } = previewOf(skill.slug, compiled);
  if (budgetTokens !== undefined && context.tokens > budgetTokens) throw overBudget(context.tokens, budgetTokens);
  return { maskedMessage: masked.message ?? null, prompt, context, warnings };
}

/** Shows what a call with these JSON parameters, or with a slash command's `text`, would give. Nothing is masked. */
export function previewCall({ slug, content }: CalledSkill, params: JsonObject, trial: Trial = {}): Preview {
  const compiled = (values: ReadonlyMap<string, unknown>) =>
    previewOf(slug, preparedFrom(content).compiler.compile(values));
  if (trial.text !== undefined) return compiled(resolveParams(content, bind(content, trial.text), false));
  return compiled(trial.showGaps ? resolveWithGaps(content, params) : resolveParams(content, params, true));
}

/** Checks only the values that are given. A made-up value could not be made to fit every schema. */
function resolveWithGaps(content: SkillContent, params: JsonObject): Map<string, unknown> {
  const { required, hasDefault } = parametersOf(content);
  const gaps = new Set(required.filter((name) => !Object.hasOwn(params, name) && !hasDefault(name)));
  const inputSchema = { ...content.inputSchema, required: required.filter((name) => !gaps.has(name)) };
  const values = resolveParams({ ...content, inputSchema }, params, true);
  for (const name of gaps) values.set(name, `‹${name}›`);
  return values;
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

const preparedFrom = memoize((content: SkillContent) => {
  const compiler = compilerOf(content, content.template);
  const beginsMaskShape = compiler.layout.texts.some(shapeBeginningOf);
  return { compiler, holdsMaskShape: hasMaskShape(content.template), beginsMaskShape };
});

/** Reuses the compiled template, unless it contains a mask that is already in use. */
function compilerFor(content: SkillContent, masker: Masker): Compiler {
  const { compiler, holdsMaskShape } = preparedFrom(content);
  const template = holdsMaskShape ? masker.reserveShapesIn(content.template) : content.template;
  return template === content.template ? compiler : compilerOf(content, template);
}

/** Whether a template and its values could join into a mask shape, as in `[SECRET_{{n}}]`. */
function mayAssembleShape(content: SkillContent, params: ReadonlyMap<string, unknown>): boolean {
  if (preparedFrom(content).beginsMaskShape) return true;
  for (const value of params.values()) if (typeof value === 'string' && shapeBeginningOf(value)) return true;
  return false;
}

/** The warning shows only the defused marker, since a host may pass warnings on to an LLM. */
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
