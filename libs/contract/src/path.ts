import { isList, isObject } from './json.js';

/** A caller chooses the keys, so a fault quotes only their start. */
const MAX_QUOTED_KEY = 64;
const PLAIN_KEY = /^[\p{L}\p{M}\p{N}_$-]+$/u;

/** Extends a path such as `rows[0].to` by one key or index. */
export function pathTo(parent: string, step: string | number): string {
  if (typeof step === 'number') return `${parent}[${step}]`;
  const key = step.length > MAX_QUOTED_KEY ? `${step.slice(0, MAX_QUOTED_KEY)}…` : step;
  if (!PLAIN_KEY.test(key)) return `${parent}[${JSON.stringify(key)}]`;
  return parent === '' ? key : `${parent}.${key}`;
}

export interface Located {
  value: unknown;
  path: string;
}

/** Follows a JSON Pointer through own properties. Where it leads nowhere, the value is undefined. */
export function follow({ value, path }: Located, pointer: string): Located {
  for (const token of pointer.split('/').slice(1)) {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    path = pathTo(path, isList(value) ? Number(key) : key);
    if (isList(value)) value = value[Number(key)];
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return { value, path };
}
