import { useState } from 'react';
import { placeholdersOf } from '#template';
import { Checkbox, Input, Select } from '../ui/form.js';
import { IconButton } from '../ui/icon.js';
import type { Draft } from './draft.js';
import {
  type Parameter,
  parametersOf,
  textOf,
  withDefault,
  withDescription,
  withoutParameter,
  withRequired,
  withType,
} from './parameters.js';

const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'];

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
}

export function ParameterTable(props: Props) {
  const parameters = parametersOf(props.draft);
  const used = new Set(placeholdersOf(props.draft.template));
  if (parameters.length === 0) {
    return (
      <p className="padded muted">
        Each <code>{'{{name}}'}</code> in the template becomes a parameter here.
      </p>
    );
  }
  return (
    <table className="parameters">
      <thead>
        <tr>
          {['Name', 'Type', 'Description', 'Default', 'Required'].map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {parameters.map((parameter) => (
          <Row key={parameter.name} {...props} parameter={parameter} isUsed={used.has(parameter.name)} />
        ))}
      </tbody>
    </table>
  );
}

function Row({ draft, onChange, parameter, isUsed }: Props & { parameter: Parameter; isUsed: boolean }) {
  const { name, type, description, defaultValue, isRequired } = parameter;
  // The typed text is kept until blur. Otherwise parsing would turn "1.0" into "1" as it is typed.
  const [typing, setTyping] = useState<string | null>(null);
  function typeDefault(text: string) {
    setTyping(text);
    onChange(withDefault(draft, parameter, text));
  }
  return (
    <tr>
      <th scope="row">
        <span className="mono">{name}</span>{' '}
        {!isUsed && (
          <span className="badge warning">
            unused
            <IconButton
              icon="close"
              label={`Remove ${name}`}
              onClick={() => onChange(withoutParameter(draft, parameter))}
            />
          </span>
        )}
      </th>
      <td data-title="Type">
        <Select
          aria-label={`Type of ${name}`}
          value={type}
          options={TYPES.includes(type) ? TYPES : [[type, type || 'see JSON'] as const, ...TYPES]}
          onChange={(type) => onChange(withType(draft, parameter, type))}
        />
      </td>
      <td data-title="Description">
        <Input
          aria-label={`Description of ${name}`}
          value={description}
          onChange={(text) => onChange(withDescription(draft, parameter, text))}
        />
      </td>
      <td data-title="Default">
        <Input
          aria-label={`Default of ${name}`}
          value={typing ?? textOf(defaultValue)}
          onChange={typeDefault}
          onBlur={() => setTyping(null)}
        />
      </td>
      <td data-title="Required">
        <Checkbox
          aria-label={`${name} is required`}
          checked={isRequired}
          onChange={(isOn) => onChange(withRequired(draft, parameter, isOn))}
        />
      </td>
    </tr>
  );
}
