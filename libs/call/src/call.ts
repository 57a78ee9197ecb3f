import { type JsonObject, type Preview, Refusal, refusalOf, type SkillContent, type Warning } from '#api';
import { parametersOf, resolveParams } from '#contract';
import { hasMaskShape, type Masker } from '#dlp';
import { bindSlashText, Compiler, defusedForm, type Marker, wrap } from '#template';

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
  const masked = masker.mask({ message, params });
  const { prompt, context, warnings } = compileAndWrap(skill.slug, compiler, masked.params);
  if (budgetTokens !== undefined && context.tokens > budgetTokens) throw overBudget(context.tokens, budgetTokens);
  return { maskedMessage: masked.message ?? null, prompt, context, warnings };
}

/** What a call with these JSON parameters would give, with nothing masked. */
export function previewCall(skill: CalledSkill, params: JsonObject): Preview {
  return compileAndWrap(skill.slug, preparedFrom(skill.content).compiler, resolveParams(skill.content, params, true));
}

function bind(content: SkillContent, text: string): JsonObject {
  const binding = bindSlashText(text, parametersOf(content));
  if ('faults' in binding) throw refusalOf('invalid_params', binding.faults);
  return binding.params;
}

function compileAndWrap(slug: string, compiler: Compiler, values: ReadonlyMap<string, unknown>): Preview {
  const compiled = compiler.compile(values);
  return { prompt: compiled.prompt, context: wrap(slug, compiled), warnings: compiled.defused.map(defusedWarning) };
}

const compilerOf = (content: SkillContent, template: string) =>
  new Compiler(template, new Set(parametersOf(content).declared));

const prepared = new WeakMap<SkillContent, { compiler: Compiler; holdsMaskShape: boolean }>();

function preparedFrom(content: SkillContent) {
  let entry = prepared.get(content);
  if (!entry) {
    entry = { compiler: compilerOf(content, content.template), holdsMaskShape: hasMaskShape(content.template) };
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
