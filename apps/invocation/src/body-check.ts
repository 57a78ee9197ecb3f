import type { Static, TSchema } from '@sinclair/typebox';
import { TypeCompiler } from '@sinclair/typebox/compiler';
import { type Fault, refusalOf } from '#api';

const MAX_FAULTS = 20;

/**
 * Compiles a schema into a function that returns a valid body or throws a 400. The routes of a call
 * use this because class-validator would double their cost. It is not in `#http`, because masking
 * threads import it and must not load Nest.
 */
export function bodyCheck<T extends TSchema>(schema: T): (body: unknown) => Static<T> {
  const shape = TypeCompiler.Compile(schema);
  return (body) => {
    if (shape.Check(body)) return body;
    const faults = new Map<string, Fault>();
    for (const error of shape.Errors(body)) {
      const path = error.path.slice(1).replaceAll('/', '.');
      faults.set(path, { path, message: error.message.toLowerCase() });
      if (faults.size === MAX_FAULTS) break;
    }
    throw refusalOf('invalid_request', [...faults.values()]);
  };
}
