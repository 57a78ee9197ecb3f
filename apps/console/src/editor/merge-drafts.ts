import type { JsonObject } from '#client';
import { placeholdersOf } from '#template';
import { mergeFiles } from '../files/file-list.js';
import { isSame, type Merge, mergeEntries, mergeSets, partOf, type Sides } from '../merge/merge.js';
import { declares, type Draft, isObject, placementOf, propertiesOf, requiredOf } from './draft.js';
import { INFERRED, withRenames, withRequiredList } from './parameter-edits.js';
import { parametersOf, textOf, textParameterOf } from './parameters.js';
import { placementTitle } from './placement.js';
import { findRenames, placesOf, placesWhere } from './renames.js';
import { type Sketch, sketchOf } from './sketch.js';

/** A three-way merge of two edits of a skill, down to single passages, keywords, defaults and files. */
export function mergeDrafts(merge: Merge, drafts: Sides<Draft>): Sketch {
  const field = <Field extends keyof Draft>(name: Field) => partOf(drafts, (draft) => draft[name]);
  const template = merge.text('template', field('template'));
  const used = new Set(placeholdersOf(template));
  const aligned = withSharedRenames(drafts, used);
  const merged: Draft = {
    ...drafts.theirs,
    template,
    name: merge.value('name', field('name')),
    description: merge.text('description', field('description')),
    ...merge.value('scope', partOf(drafts, placementOf), { show: placementTitle }),
    strict: merge.value('strictness', field('strict')),
    tags: mergeSets(field('tags')),
    files: mergeFiles(merge, field('files')),
  };
  const draft = withMergedParameters(merge, merged, aligned, used);
  return sketchOf(draft, merge.value('the parameter that takes the text', partOf(aligned, textParameterOf)));
}

/** Applies one side's renames to all three, so that the other side's changes follow a parameter to its new name. */
function withSharedRenames(drafts: Sides<Draft>, used: ReadonlySet<string>): Sides<Draft> {
  const { base, mine, theirs } = drafts;
  const only = (draft: Draft, other: Draft) => placesWhere(placesOf(draft.template), (name) => !declares(other, name));
  const renamesBy = (side: Draft) => [...findRenames(only(base, side), only(side, base))];
  const all = [...renamesBy(mine), ...renamesBy(theirs)];
  // Of two new names for one parameter, the one that the merged template uses is kept.
  const kept = all.filter(([from, to]) => !used.has(from) && used.has(to));
  const superseded = kept.flatMap(([from, to]) =>
    all.filter(([old, other]) => old === from && !used.has(other)).map(([, other]) => [other, to] as const),
  );
  return partOf(drafts, (draft) =>
    withRenames(draft, new Map([...kept, ...superseded].filter(([, to]) => !declares(draft, to)))),
  );
}

/** All that a skill says of one parameter. */
interface Settings {
  schema: unknown;
  isRequired: boolean;
  defaultValue?: unknown;
}

function settingsOf(draft: Draft): Record<string, Settings> {
  const [properties, defaults] = [propertiesOf(draft.inputSchema), new Map(Object.entries(draft.defaultParams))];
  const entries = parametersOf(draft).map(
    ({ name, isRequired }) =>
      [name, { schema: properties[name], isRequired, defaultValue: defaults.get(name) }] as const,
  );
  return Object.fromEntries(entries);
}

function withMergedParameters(merge: Merge, draft: Draft, drafts: Sides<Draft>, used: ReadonlySet<string>): Draft {
  const usedBySides = new Set([drafts.mine, drafts.theirs].flatMap(({ template }) => placeholdersOf(template)));
  const merged = mergeEntries(partOf(drafts, settingsOf), (name, { base, mine, theirs }) => {
    if (mine && theirs) {
      return mergeSettings(merge, name, { base: base ?? { schema: INFERRED, isRequired: true }, mine, theirs });
    }
    if (used.has(name)) return mine ?? theirs;
    // A new parameter goes with the passage that used it.
    if (!base) return usedBySides.has(name) ? undefined : (mine ?? theirs);
    const kept = merge.value(`parameter ${name}`, { base, mine, theirs }, { show: summaryOf });
    return kept && { ...kept, isRequired: false };
  });
  const settings = new Map(Object.entries(merged));

  const schemas = partOf(drafts, ({ inputSchema }) => ({ ...inputSchema, properties: {}, required: [] }));
  const outer = { ...mergeKeywords(merge, 'the parameters', schemas), required: undefined };
  const properties = Object.fromEntries([...settings].map(([name, { schema }]) => [name, schema]));
  // A default, or an entry of `required`, may name something that is no parameter.
  const isUndeclared = (name: unknown) => Object.values(drafts).every((side: Draft) => !declares(side, String(name)));
  const defaultParams = mergeEntries(
    partOf(drafts, ({ defaultParams }) => defaultParams),
    (name, sides) => (isUndeclared(name) ? merge.value(`default of ${name}`, sides) : settings.get(name)?.defaultValue),
  );
  const required = [
    ...mergeSets(partOf(drafts, ({ inputSchema }) => requiredOf(inputSchema))),
    ...settings.keys(),
  ].filter((name) => settings.get(String(name))?.isRequired ?? isUndeclared(name));
  return withRequiredList({ ...draft, inputSchema: { ...outer, properties }, defaultParams }, required);
}

/** Moves a default out of the schema, as the editor does when it changes one. */
function withDefaultApart(settings: Settings): Settings {
  if (!isObject(settings.schema)) return settings;
  const { default: inSchema, ...schema } = settings.schema;
  return { ...settings, schema, defaultValue: settings.defaultValue === undefined ? inSchema : settings.defaultValue };
}

function mergeSettings(merge: Merge, name: string, written: Sides<Settings>): Settings {
  // A default in `defaultParams` hides one in the schema, so a change to it is compared with both.
  const isDefaultKept = [written.mine, written.theirs].every((it) =>
    isSame(it.defaultValue, written.base.defaultValue),
  );
  const sides = isDefaultKept ? written : partOf(written, withDefaultApart);
  const part = <Key extends keyof Settings>(key: Key) => partOf(sides, (settings) => settings[key]);
  const [schemas, defaults] = [part('schema'), part('defaultValue')];
  const hasLines = areAll(defaults, isText) && defaults.base.includes('\n');
  return {
    schema: areAll(schemas, isObject) ? mergeKeywords(merge, name, schemas) : merge.value(`parameter ${name}`, schemas),
    isRequired: merge.value(`whether ${name} is required`, part('isRequired')),
    defaultValue: hasLines ? merge.text(`default of ${name}`, defaults) : merge.value(`default of ${name}`, defaults),
  };
}

/** Merges a JSON Schema keyword by keyword. `owner` says whose it is, for the titles of clashes. */
function mergeKeywords(merge: Merge, owner: string, schemas: Sides<JsonObject>): JsonObject {
  return mergeEntries(schemas, (keyword, sides) => {
    const title = `${keyword === 'enum' ? 'choices' : keyword} of ${owner}`;
    if (isSame(sides.mine, sides.base)) return sides.theirs;
    if (areAll(sides, isObject)) return mergeKeywords(merge, title, sides);
    const isSet = ['enum', 'examples', 'required'].includes(keyword);
    const merged = isSet && areAll(sides, isList) && !isSame(sides.theirs, sides.base) ? mergeSets(sides) : [];
    if (merged.length > 0) return merged;
    return merge.value(title, sides, {
      show: (value) => (Array.isArray(value) ? value.map(textOf).join(', ') : textOf(value)),
      both(mine, theirs) {
        if (isSet && isList(mine) && isList(theirs)) return mergeSets({ base: [], mine, theirs });
        return keyword === 'description' ? `${textOf(theirs)} ${textOf(mine)}` : undefined;
      },
    });
  });
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value);

const isText = (value: unknown) => typeof value === 'string';

const areAll = <T>(sides: Sides<unknown>, is: (value: unknown) => value is T): sides is Sides<T> =>
  is(sides.base) && is(sides.mine) && is(sides.theirs);

const summaryOf = ({ schema, isRequired, defaultValue }: Settings) =>
  Object.entries({ ...(isObject(schema) && schema), required: isRequired, default: defaultValue })
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${textOf(value)}`))
    .join('\n');
