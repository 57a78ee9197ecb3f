import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import { isText, mapFields, parseExactly, stringifyExactly } from '../exact-json.js';

/** Fields that hold a name, media or a signature. The LLM server needs them back unchanged. */
const OPAQUE =
  /^(?:role|type|format|name|id|.*_id|.*[sS]ignature|encrypted_content|data|file_data|images|(?:image|audio|video)_url)$/;

/** Where a text is in a message, and what kind of text it is. */
export interface TextLocation {
  /** Whether the text is JSON, as tool arguments are. */
  isJson: boolean;
  /** Set if the text is a serialized object, which never spans several chunks. */
  isWhole?: true;
  /** Whether the text is reasoning that the LLM may have signed. */
  isSigned?: boolean;
  /** Identifies the text across a stream's deltas, as in `.tool_calls.0.function.arguments`. */
  path: string;
  /** Builds a delta that holds only `value`, at this location. */
  deltaOf: (value: unknown) => unknown;
}

export type Rewrite = (text: string, location: TextLocation) => string;

/**
 * Copies an LLM's message, or a streamed delta, with each text rewritten. Servers keep adding
 * fields for text, such as reasoning, so every string counts unless it is known to be opaque.
 */
export function rewriteMessage(message: unknown, rewrite: Rewrite): unknown {
  function copy(value: unknown, location: TextLocation): unknown {
    if (isText(value)) return rewrite(value, location);
    if (isList(value)) {
      const deltaOf = (item: unknown) => location.deltaOf([item]);
      return value.map((item, position) => {
        const index = isObject(item) && typeof item.index === 'number' ? item.index : position;
        return copy(item, { isJson: false, path: `${location.path}.${index}`, deltaOf });
      });
    }
    if (!isObject(value)) return value;
    const { index, type } = value;
    return mapFields(value, (field, key) => {
      if (isOpaque(key, value)) return field;
      const deltaOf = (item: unknown) => location.deltaOf({ index, type, [key]: item });
      const isSigned = type === 'thinking' || type === 'reasoning.text';
      const inner = { isJson: key === 'arguments', isSigned, path: `${location.path}.${key}`, deltaOf };
      if (!holdsToolData(key, field)) return copy(field, inner);
      return parseExactly(rewrite(stringifyExactly(field), { ...inner, isJson: true, isWhole: true }));
    });
  }
  return copy(message, { isJson: false, path: '', deltaOf: (delta) => delta });
}

/** `data` is encoded media, except in a document of `type: "text"`. */
const isOpaque = (key: string, owner: JsonObject) => OPAQUE.test(key) && !(key === 'data' && owner.type === 'text');

/** Whether a field holds a tool's arguments or result as an object, in which even `id` is text. */
const holdsToolData = (key: string, field: unknown) =>
  key === 'content' ? isObject(field) : (key === 'arguments' || key === 'input') && (isObject(field) || isList(field));
