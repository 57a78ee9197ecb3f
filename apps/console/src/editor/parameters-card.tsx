import { useState } from 'react';
import type { JsonObject } from '#client';
import { placeholdersOf } from '#template';
import { isSame } from '../merge/merge.js';
import { Checkbox, Field, Select } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { type Draft, isObject } from './draft.js';
import { INFERRED } from './parameter-edits.js';
import { ParameterRow } from './parameter-row.js';
import { type Parameter, parametersOf, roundedNumberIn, textParameterOf } from './parameters.js';
import * as sketches from './sketch.js';

/** The text in the JSON Schema box, with its parse error if it has one. */
export interface RawSchema {
  text: string;
  fault?: string;
}

interface Props {
  sketch: sketches.Sketch;
  draft: Draft;
  raw: RawSchema | null;
  isReadOnly: boolean;
  onChange: (edit: (sketch: sketches.Sketch) => sketches.Sketch) => void;
  onRaw: (raw: RawSchema | null) => void;
  onKeepAsText: (name: string) => void;
}

function parse(text: string): JsonObject | string {
  try {
    const value: unknown = JSON.parse(text);
    const rounded = roundedNumberIn(text);
    if (rounded) return `${rounded} has too many digits for a number, and would be rounded.`;
    return isObject(value) ? value : 'The schema must be a JSON object.';
  } catch (error) {
    return (error as SyntaxError).message;
  }
}

export function ParametersCard(props: Props) {
  const { sketch, draft, raw, isReadOnly, onChange, onRaw } = props;
  const [isRaw, setRaw] = useState(false);
  const [hasLeftStrict, setLeftStrict] = useState(false);
  function type(text: string) {
    const parsed = parse(text);
    onRaw(typeof parsed === 'string' ? { text, fault: parsed } : { text });
    if (typeof parsed !== 'string') onChange(() => sketches.sketchOf({ ...draft, inputSchema: parsed }));
  }
  function setStrict(strict: boolean) {
    setLeftStrict(!strict);
    onChange((before) => sketches.withFields(before, { strict }));
  }
  const isBroken = raw?.fault !== undefined;
  const isStillClosed = hasLeftStrict && !draft.strict && draft.inputSchema.additionalProperties === false;
  const actions = (
    <>
      <Checkbox
        label="Strict"
        title="Every parameter is required, and no other is accepted"
        disabled={isReadOnly || isBroken}
        checked={draft.strict}
        onChange={setStrict}
      />
      <button type="button" data-path="inputSchema" disabled={isBroken} onClick={() => setRaw(!isRaw)}>
        {isRaw ? 'Table' : 'JSON Schema'}
      </button>
    </>
  );
  return (
    <Card title="Parameters" actions={actions}>
      {isRaw ? (
        <div className="padded stack tight">
          <textarea
            className="mono"
            aria-label="JSON Schema"
            data-path="inputSchema"
            rows={14}
            spellCheck={false}
            readOnly={isReadOnly}
            value={raw?.text ?? JSON.stringify(draft.inputSchema, null, 2)}
            onChange={(event) => type(event.target.value)}
            onBlur={() => !isBroken && onRaw(null)}
          />
          {isBroken && <Notice tone="danger">{raw.fault}</Notice>}
        </div>
      ) : (
        <ParameterTable {...props} />
      )}
      {isStillClosed && parametersOf(draft).every(({ isRequired }) => isRequired) && (
        <Notice tone="info">Each parameter stays required until you untick it.</Notice>
      )}
      {sketches
        .droppedParametersOf(sketch)
        .filter(hasSettings)
        .map(({ name }) => (
          <Notice
            key={name}
            tone="info"
            action={
              <button type="button" onClick={() => onChange((before) => sketches.withKeptParameter(before, name))}>
                Keep {name}
              </button>
            }
          >
            The template no longer uses <strong>{name}</strong>, so saving removes that parameter.
          </Notice>
        ))}
      <TextParameter {...props} isReadOnly={isReadOnly || isBroken} />
    </Card>
  );
}

const hasSettings = ({ schema, defaultValue }: Parameter) => !isSame(schema, INFERRED) || defaultValue !== undefined;

function ParameterTable({ sketch, draft, isReadOnly, onChange, onKeepAsText }: Props) {
  const names = sketches.namesOf(sketch);
  const parameters = parametersOf(draft).sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  const used = new Set(placeholdersOf(draft.template));
  if (parameters.length === 0) {
    return (
      <p className="padded muted">
        Each <code>{'{{name}}'}</code> in the template becomes a parameter here.
      </p>
    );
  }
  const optional = new Set(parametersOf(sketch.entered).flatMap(({ name, isRequired }) => (isRequired ? [] : name)));
  function whyRequired({ name, isRequired }: Parameter) {
    if (draft.strict) return 'A strict skill requires every parameter';
    return isRequired && optional.has(name) ? 'It takes the text, but its default lets a call leave it out' : undefined;
  }
  return (
    <fieldset disabled={isReadOnly}>
      <table className="parameters">
        <thead>
          <tr>
            {['Name', 'Type', 'Description', 'Default', 'Required'].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        {parameters.map((parameter) => (
          <ParameterRow
            key={parameter.name}
            parameter={parameter}
            isUsed={used.has(parameter.name)}
            whyRequired={whyRequired(parameter)}
            onEdit={(edit) => onChange((before) => sketches.withParameters(before, edit))}
            onKeepAsText={isReadOnly ? undefined : () => onKeepAsText(parameter.name)}
          />
        ))}
      </table>
    </fieldset>
  );
}

/** Shows and sets which parameter takes the text of a slash call. */
function TextParameter({ sketch, draft, isReadOnly, onChange }: Props) {
  const [actual, wanted] = [textParameterOf(draft), sketches.wantedTextParameterOf(sketch)];
  if (actual === undefined) return null;
  const choose = (name: string) => onChange((before) => sketches.withChosenTextParameter(before, name));
  const names = [...new Set([...sketches.namesOf(sketch), actual])];
  const hint = names.length > 1 && 'A call gives the others as name=value. If any is required, this one must be too.';
  return (
    <div className="text-parameter padded stack tight">
      <Field label="The text after the command goes to" hint={hint}>
        <Select disabled={isReadOnly} value={actual} options={names} onChange={choose} />
      </Field>
      {wanted !== undefined && wanted !== actual && (
        <Notice
          tone="warning"
          action={
            <button type="button" onClick={() => choose(wanted)}>
              Require {wanted}
            </button>
          }
        >
          The text now goes to <strong>{actual}</strong>, because it is required and {wanted} is not.
        </Notice>
      )}
    </div>
  );
}
