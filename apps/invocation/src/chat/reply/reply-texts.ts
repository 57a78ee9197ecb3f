import type { JsonObject } from '#api';
import { isList, isObject, isText, mapFields, parseExactly, stringifyExactly } from '../exact-json.js';

/** Fields that name something, or hold media or a signature. They must come back to the server as they are. */
const OPAQUE =
  /^(?:role|type|format|name|id|.*_id|.*[sS]ignature|encrypted_content|data|file_data|images|(?:image|audio|video)_url)$/;

export interface Place {
  /** Whether the text is JSON, as tool arguments are. */
  isJson: boolean;
  /** Set for the JSON of an object, which arrives in one piece. */
  isWhole?: true;
  /** Whether the text is reasoning that the model may sign. */
  isSigned?: boolean;
  /** The same in every delta that continues this text. */
  path: string;
  /** A delta that holds nothing but this value, at this place. */
  deltaOf: (value: unknown) => unknown;
}

export type Rewrite = (text: string, place: Place) => string;

/**
 * Copies a model's message, or a streamed delta of one, with each of its texts rewritten. Servers keep inventing fields for
 * text, such as a model's reasoning, so every string counts unless it is known to be something else.
 */
export function rewriteMessage(message: unknown, rewrite: Rewrite): unknown {
  function copy(value: unknown, place: Place): unknown {
    if (isText(value)) return rewrite(value, place);
    if (isList(value)) {
      const deltaOf = (item: unknown) => place.deltaOf([item]);
      return value.map((item, position) => {
        const index = isObject(item) && typeof item.index === 'number' ? item.index : position;
        return copy(item, { isJson: false, path: `${place.path}.${index}`, deltaOf });
      });
    }
    if (!isObject(value)) return value;
    const { index, type } = value;
    return mapFields(value, (field, key) => {
      if (isOpaque(key, value)) return field;
      const deltaOf = (item: unknown) => place.deltaOf({ index, type, [key]: item });
      const isSigned = type === 'thinking' || type === 'reasoning.text';
      const inner = { isJson: key === 'arguments', isSigned, path: `${place.path}.${key}`, deltaOf };
      if (!holdsData(key, field)) return copy(field, inner);
      return parseExactly(rewrite(stringifyExactly(field), { ...inner, isJson: true, isWhole: true }));
    });
  }
  return copy(message, { isJson: false, path: '', deltaOf: (delta) => delta });
}

/** A document of plain text is the one kind of `data` that is no encoded media. */
const isOpaque = (key: string, owner: JsonObject) => OPAQUE.test(key) && !(key === 'data' && owner.type === 'text');

/** Some servers give arguments and results as objects. Their keys are the tool's, so an `id` there is text too. */
const holdsData = (key: string, field: unknown) =>
  key === 'content' ? isObject(field) : (key === 'arguments' || key === 'input') && (isObject(field) || isList(field));
