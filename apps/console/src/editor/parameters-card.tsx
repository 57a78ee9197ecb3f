import { useState } from 'react';
import type { JsonObject } from '#client';
import { Checkbox } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { type Draft, isObject } from './draft.js';
import { ParameterTable } from './parameter-table.js';
import { withStrictness } from './parameters.js';

/** The text in the JSON Schema box, with its parse error if it has one. */
export interface RawSchema {
  text: string;
  fault?: string;
}

interface Props {
  draft: Draft;
  raw: RawSchema | null;
  isReadOnly: boolean;
  onChange: (draft: Draft) => void;
  onRaw: (raw: RawSchema | null) => void;
}

function parse(text: string): JsonObject | string {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : 'The schema must be a JSON object.';
  } catch (error) {
    return (error as SyntaxError).message;
  }
}

export function ParametersCard({ draft, raw, isReadOnly, onChange, onRaw }: Props) {
  const [isRaw, setRaw] = useState(false);
  function type(text: string) {
    const parsed = parse(text);
    onRaw(typeof parsed === 'string' ? { text, fault: parsed } : { text });
    if (typeof parsed !== 'string') onChange({ ...draft, inputSchema: parsed });
  }
  const isBroken = raw?.fault !== undefined;
  const actions = (
    <>
      <Checkbox
        label="Strict"
        title="Every parameter is required, and no other is accepted"
        disabled={isReadOnly || isBroken}
        checked={draft.strict}
        onChange={(isOn) => onChange(withStrictness(draft, isOn))}
      />
      <button type="button" disabled={isBroken} onClick={() => setRaw(!isRaw)}>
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
        <fieldset disabled={isReadOnly}>
          <ParameterTable draft={draft} onChange={onChange} />
        </fieldset>
      )}
    </Card>
  );
}
