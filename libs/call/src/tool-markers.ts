import type { SkillContent } from '#api';
import { findMarkers, type Marker, staticTextOf } from '#template';

/** Every fault below a key repeats it. */
const MAX_QUOTED_KEY = 64;

interface PlacedMarker {
  marker: Marker;
  path: string;
  line: number;
}

/** The tool markers in every text of a skill that can reach a model. The schema's depth must be checked first. */
export function toolMarkersOf({ template, name, description, inputSchema }: SkillContent): PlacedMarker[] {
  return [
    ...markersIn(staticTextOf(template), 'template'),
    ...markersIn(name, 'name'),
    ...markersIn(description, 'description'),
    ...markersIn(inputSchema, 'inputSchema'),
  ];
}

/** Keys and strings are read one by one: in JSON text, an escape would hide a quote or a control character. */
function markersIn(value: unknown, path: string): PlacedMarker[] {
  if (typeof value === 'string') {
    return findMarkers(value).flatMap(({ marker, line }) => (marker.kind === 'tool' ? [{ marker, path, line }] : []));
  }
  if (Array.isArray(value)) return value.flatMap((item, index) => markersIn(item, `${path}[${index}]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    const inner = `${path}.${key.length > MAX_QUOTED_KEY ? `${key.slice(0, MAX_QUOTED_KEY)}…` : key}`;
    return [...markersIn(key, inner), ...markersIn(item, inner)];
  });
}
