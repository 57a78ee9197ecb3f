import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { type Fault, Refusal, refusalOf } from '#api';

const MAX_UNKNOWN_LISTED = 10;
const MAX_NAME_SHOWN = 64;

/**
 * Checks a body, a query or a path against its DTO class. Nest's own pipe is not used: its deep copy drops keys such as
 * `constructor` from schemas and parameters, and overflows the stack on deep ones.
 */
export class DtoPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if (type === 'custom' || data !== undefined || metatype === undefined) return value;
    return checked(metatype as new () => object, value === undefined ? {} : value);
  }
}

/** `path` is where the value sits in the body, if it is not the whole of it. */
export function checked<T extends object>(Dto: new () => T, value: unknown, path = ''): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new Refusal('invalid_request', 'The request body must be a JSON object.');
  }
  const dto = new Dto();
  // Class fields are own properties from the start, so the instance lists exactly what the DTO declares.
  const known = Object.keys(dto);
  const unknown: string[] = [];
  for (const [name, field] of Object.entries(value)) {
    if (known.includes(name)) Reflect.set(dto, name, field);
    else unknown.push(name);
  }
  const faults: Fault[] = [
    ...unknown.slice(0, MAX_UNKNOWN_LISTED).map((name) => ({
      path: path + name.slice(0, MAX_NAME_SHOWN),
      message: `is not a field of this request, which takes ${known.join(', ')}`,
    })),
    ...validateSync(dto, { stopAtFirstError: true }).map(({ property, constraints = {} }) => ({
      path: path + property,
      message: Object.values(constraints).join(', '),
    })),
  ];
  if (faults.length > 0) throw refusalOf('invalid_request', faults);
  return dto;
}
