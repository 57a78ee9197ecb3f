import { useState } from 'react';
import { Checkbox, Select } from '../ui/form.js';
import { IconButton } from '../ui/icon.js';
import type { Draft } from './draft.js';
import { GrowingText } from './growing-text.js';
import * as edits from './parameter-edits.js';
import { fitsType, type Parameter, roundingOf, textOf, valueOf } from './parameters.js';

const CHOICE = 'choice';
const TYPES = ['string', CHOICE, 'integer', 'number', 'boolean', 'array', 'object'];

interface Props {
  parameter: Parameter;
  isUsed: boolean;
  /** Why the parameter cannot be made optional, if it cannot. */
  whyRequired: string | undefined;
  onEdit: (edit: (draft: Draft) => Draft) => void;
  /** It is not given if the skill is read-only. */
  onKeepAsText: (() => void) | undefined;
}

export function ParameterRow({ parameter, isUsed, whyRequired, onEdit, onKeepAsText }: Props) {
  const { name, schema, type, description, choices, defaultValue, isRequired } = parameter;
  // The schema cannot hold an empty list of choices, so the wish for one is kept here.
  const [wantsChoices, setWantsChoices] = useState(false);
  // An arrow key in the menu of types is enough to leave `choice`, so coming back brings the list back.
  const [formerChoices, setFormerChoices] = useState(choices);
  const hasChoices = wantsChoices || choices !== undefined;
  const shownType = hasChoices && (type === 'string' || type === '') ? CHOICE : type;
  const hasDefault = defaultValue !== undefined;
  // A default makes a parameter optional, so clearing it must bring back what the user had set.
  const [isRequiredAlone, setRequiredAlone] = useState(true);
  const [hasClearedDefault, setClearedDefault] = useState(false);

  function changeType(to: string) {
    const areNumbers = ['integer', 'number'].includes(to) && choices?.every((it) => Number.isFinite(+textOf(it)));
    if (hasChoices) setFormerChoices(choices);
    const kept = to === CHOICE ? (choices ?? formerChoices) : areNumbers ? choices : undefined;
    setWantsChoices(to === CHOICE && kept === undefined);
    onEdit((draft) => edits.withType(draft, parameter, to === CHOICE ? 'string' : to, kept));
  }

  function changeDefault(text: string) {
    const isCleared = text === '';
    if (!hasDefault) setRequiredAlone(isRequired);
    setClearedDefault(isCleared);
    onEdit((draft) => {
      const edited = edits.withDefault(draft, parameter, isCleared ? undefined : valueOf(text, schema));
      return hasDefault && !isCleared ? edited : edits.withRequired(edited, name, isCleared && isRequiredAlone);
    });
  }

  function changeChoices(text: string) {
    const listed = choicesIn(text, parameter);
    setWantsChoices(listed.length === 0);
    onEdit((draft) => edits.withChoices(draft, parameter, listed));
  }

  const misfit = textOf(choices?.find((choice) => !fitsType(choice, schema)));
  const fault =
    roundingOf(misfit || textOf(defaultValue), parameter) ??
    (misfit && `No call can choose ${misfit}, which is not of the type ${textOf(schema.type)}.`);
  const remarks = [
    hasClearedDefault && !hasDefault && isRequired && `${name} has no default now, so it is required.`,
    isUsed && !hasDefault && !isRequired && `A call without ${name} leaves its place in the prompt empty.`,
    wantsChoices && choices === undefined && 'It takes any value until you list its choices.',
  ].filter(Boolean);
  return (
    <tbody>
      <tr>
        <th scope="row">
          <span className="mono">{name}</span>{' '}
          {!isUsed && (
            <span className="badge warning">
              unused
              <IconButton
                icon="close"
                label={`Remove ${name}`}
                onClick={() => onEdit((draft) => edits.withoutParameter(draft, name))}
              />
            </span>
          )}
        </th>
        <td data-title="Type">
          <Select
            aria-label={`Type of ${name}`}
            value={shownType}
            options={TYPES.includes(shownType) ? TYPES : [[type, type || 'see JSON'] as const, ...TYPES]}
            onChange={changeType}
          />
        </td>
        <td data-title="Description">
          <GrowingText
            aria-label={`Description of ${name}`}
            data-path={`inputSchema.properties.${name}`}
            value={description}
            onChange={(text) => onEdit((draft) => edits.withDescription(draft, parameter, text))}
          />
        </td>
        <td data-title="Default">
          <GrowingText
            aria-label={`Default of ${name}`}
            data-path={`defaultParams.${name}`}
            invitesLines={shownType === 'string'}
            placeholder={defaultValue === '' ? 'Empty text' : undefined}
            value={textOf(defaultValue)}
            onChange={changeDefault}
          />
        </td>
        <td data-title="Required" title={whyRequired}>
          <Checkbox
            aria-label={`${name} is required`}
            disabled={whyRequired !== undefined}
            checked={isRequired}
            onChange={(isOn) => onEdit((draft) => edits.withRequired(draft, name, isOn))}
          />
        </td>
      </tr>
      <tr className="more">
        <td>
          {isUsed && onKeepAsText && (
            <button
              type="button"
              className="inline small"
              aria-label={`Keep as text: {{${name}}}`}
              title={`The prompt then says {{${name}}} itself, and ${name} is no parameter`}
              onClick={onKeepAsText}
            >
              Keep as text
            </button>
          )}
        </td>
        <td colSpan={4}>
          <div className="stack tight">
            {hasChoices && (
              <label>
                <span className="small muted">Choices</span>
                <GrowingText
                  aria-label={`Choices of ${name}`}
                  placeholder="With commas between them, or one on each line"
                  invitesLines
                  value={listOf(choices ?? [])}
                  onChange={changeChoices}
                />
              </label>
            )}
            {fault && <p className="small fault">{fault}</p>}
            {remarks.length > 0 && <p className="small muted">{remarks.join(' ')}</p>}
          </div>
        </td>
      </tr>
    </tbody>
  );
}

/** Whether a choice comes back the same from a list. The others can be changed only in the JSON Schema. */
const isListable = (choice: unknown) => /^\S(.*\S)?$/.test(textOf(choice));

/** Writes choices with commas between them, or one on each line if one of them has a comma. */
function listOf(choices: unknown[]): string {
  const texts = choices.filter(isListable).map(textOf);
  return texts.some((text) => text.includes(',')) ? `${texts.join('\n')}\n` : texts.join(', ');
}

function choicesIn(list: string, { type, choices = [] }: Parameter): unknown[] {
  const texts = new Set(list.split(list.includes('\n') ? '\n' : ',').map((text) => text.trim()));
  texts.delete('');
  const known = new Map(choices.map((choice) => [textOf(choice), choice]));
  const read = (text: string) => (known.has(text) ? known.get(text) : valueOf(text, { type: type || 'string' }));
  return [...Array.from(texts, read), ...choices.filter((choice) => !isListable(choice))];
}
