import { placeholdersOf } from '#template';
import { declares, type Draft, propertiesOf, requiredOf } from './draft.js';
import * as edits from './parameter-edits.js';
import { type Parameter, parametersOf, textParameterOf } from './parameters.js';
import { findRenames, type Places, placesOf, placesWhere } from './renames.js';

/**
 * What the user has entered. `draftOf` works out from it what would be saved: the parameters that
 * the template adds or drops, their order, and what Strict demands. Since none of that is stored
 * here, taking an edit back takes its consequences back too.
 */
export interface Sketch {
  entered: Draft;
  /** The parameter that should take the text after `/slug`, if one was saved or chosen. */
  textParameter: string | undefined;
  /** The required parameters as they were listed, so that one which is unticked and ticked keeps its position. */
  requiredOrder: unknown[];
  /** Where the template last had each entered parameter. */
  places: Places;
}

const placesDeclaredBy = (draft: Draft, places: Places) => placesWhere(places, (name) => declares(draft, name));

export const sketchOf = (draft: Draft, textParameter = textParameterOf(draft)): Sketch => ({
  entered: draft,
  textParameter,
  requiredOrder: requiredOf(draft.inputSchema),
  places: placesDeclaredBy(draft, placesOf(draft.template)),
});

/** The parameters whose placeholders have been taken out of the template. */
export function droppedParametersOf({ entered, places }: Sketch): Parameter[] {
  const used = new Set(placeholdersOf(entered.template));
  return parametersOf(entered).filter(({ name }) => places.has(name) && !used.has(name));
}

/** The parameters' names, in an order that only the template changes. */
export function namesOf(sketch: Sketch): string[] {
  const dropped = new Set(droppedParametersOf(sketch).map(({ name }) => name));
  const { inputSchema } = edits.withInferredParameters(sketch.entered);
  return Object.keys(propertiesOf(inputSchema)).filter((name) => !dropped.has(name));
}

/** The parameter that is meant to take the text. It does not, while it is optional and another is required. */
export function wantedTextParameterOf(sketch: Sketch): string | undefined {
  const names = namesOf(sketch);
  return [sketch.textParameter, 'input'].find((name) => name !== undefined && names.includes(name)) ?? names[0];
}

export function draftOf(sketch: Sketch): Draft {
  const { entered, requiredOrder } = sketch;
  const kept = droppedParametersOf(sketch).reduce((draft, { name }) => edits.withoutParameter(draft, name), entered);
  const complete = edits.withStrictSchema(edits.withInferredParameters(kept));
  const required = requiredOf(complete.inputSchema);
  const ordered = edits.withRequiredList(complete, [
    ...requiredOrder.filter((it) => required.includes(it)),
    ...required,
  ]);
  return edits.withTextParameter(ordered, wantedTextParameterOf(sketch));
}

export const withFields = (sketch: Sketch, fields: Partial<Draft>): Sketch => ({
  ...sketch,
  entered: { ...sketch.entered, ...fields },
});

/** Takes an edited template. A parameter follows its placeholder to a new name. */
export function withTemplate(sketch: Sketch, template: string): Sketch {
  const [now, was] = [placesOf(template), new Set(placeholdersOf(sketch.entered.template))];
  const gone = placesWhere(sketch.places, (name) => !now.has(name));
  const fresh = placesWhere(now, (name) => !declares(sketch.entered, name));
  const renames = findRenames(gone, fresh, (name) => was.has(name));
  const entered = edits.withRenames({ ...sketch.entered, template }, renames);
  return {
    entered,
    textParameter: edits.renamed(sketch.textParameter ?? (renames.has('input') ? 'input' : undefined), renames),
    requiredOrder: sketch.requiredOrder.map((name) => edits.renamed(name, renames)),
    places: placesDeclaredBy(entered, new Map([...gone, ...now])),
  };
}

/** Applies an edit of parameters, which may be about one that only the template had so far. */
export function withParameters(sketch: Sketch, edit: (draft: Draft) => Draft): Sketch {
  const entered = edit(edits.withInferredParameters(sketch.entered));
  const places = placesDeclaredBy(entered, new Map([...sketch.places, ...placesOf(entered.template)]));
  return { ...sketch, entered, places };
}

/** Has `name` take the text, and requires it if nothing else would do that. */
export function withChosenTextParameter(sketch: Sketch, name: string): Sketch {
  const chosen = { ...sketch, textParameter: name };
  if (textParameterOf(draftOf(chosen)) === name) return chosen;
  return withParameters(chosen, (draft) => edits.withRequired(draft, name, true));
}

/** Keeps a dropped parameter, as an optional one. */
export const withKeptParameter = (sketch: Sketch, name: string): Sketch => ({
  ...sketch,
  entered: edits.withRequired(sketch.entered, name, false),
  places: placesWhere(sketch.places, (each) => each !== name),
});
