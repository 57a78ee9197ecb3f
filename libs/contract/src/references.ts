import type { JsonObject } from '#api';
import { follow, type Located } from './path.js';
import { invalidSchema } from './schema.js';

/** Stands for the address of a schema that gives none. Addresses are only ever compared, never fetched. */
export const ROOT_BASE = 'skillog:/input-schema';

/** A place in the document, with what its surroundings say about how to read it. */
export interface Site extends Located {
  base: string;
  draft07: boolean;
}

function addressOf(reference: string, base: string): { resource: string; fragment: string } | undefined {
  try {
    const [resource = '', fragment = ''] = new URL(reference, base).href.split('#');
    return { resource, fragment: decodeURIComponent(fragment) };
  } catch {
    return undefined;
  }
}

/** The `$id`s and anchors of one document. */
export class References {
  private readonly sites = new Map<string, Site>();
  private readonly dynamicAnchors: unknown[] = [];

  /** Records the names of a subschema, and gives its site as its own `$id` leaves it. */
  enter(outer: Site, { $id, $anchor, $dynamicAnchor }: JsonObject): Site {
    const id = typeof $id === 'string' ? addressOf($id, outer.base) : undefined;
    const site = { ...outer, base: id?.resource ?? outer.base };
    for (const name of ['', id?.fragment, $anchor, $dynamicAnchor]) {
      if (typeof name !== 'string') continue;
      const address = `${site.base}#${name}`;
      if (!this.sites.has(address)) this.sites.set(address, site);
    }
    if ($dynamicAnchor !== undefined) this.dynamicAnchors.push($dynamicAnchor);
    return site;
  }

  /** Where the `$ref` or `$dynamicRef` at a site leads. */
  resolve({ value, path, base }: Site, dynamic: boolean): Site {
    const address = typeof value === 'string' ? addressOf(value, base) : undefined;
    const resource = address && this.sites.get(`${address.resource}#`);
    if (!resource) throw invalidSchema(path, 'must point inside this schema, as "#/$defs/name" does');
    const { fragment } = address;
    // With a single candidate, a dynamic reference is an ordinary one.
    if (dynamic && this.dynamicAnchors.filter((name) => name === fragment).length > 1) {
      throw invalidSchema(path, 'could mean several subschemas; use $ref to name one');
    }
    const target = fragment.startsWith('/')
      ? { ...resource, ...follow(resource, fragment) }
      : this.sites.get(`${address.resource}#${fragment}`);
    if (target?.value === undefined) throw invalidSchema(path, 'points at nothing in this schema');
    return target;
  }
}
