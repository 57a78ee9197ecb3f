import { TypeCompiler } from '@sinclair/typebox/compiler';
import { type Fault, InvokeRequest, refusalOf } from '#api';

// A compiled schema, not class-validator: this is on the path of every chat message.
const shape = TypeCompiler.Compile(InvokeRequest);

export function invokeRequestOf(body: unknown): InvokeRequest {
  if (shape.Check(body)) return body;
  const faults = new Map<string, Fault>();
  for (const error of shape.Errors(body)) {
    const path = error.path.slice(1).replaceAll('/', '.');
    faults.set(path, { path, message: error.message.toLowerCase() });
  }
  throw refusalOf('invalid_request', [...faults.values()]);
}
