import { maskShapesIn, MAX_SHAPE_LENGTH } from '#dlp';

const SHAPE_BEGINNING = /\[[A-Z0-9_]*$/;

/** Returns the end of a text if it could begin a mask, like `[SECRET_` in `k=[SECRET_`. */
export const shapeBeginningOf = (text: string): string | undefined =>
  SHAPE_BEGINNING.exec(text.slice(-MAX_SHAPE_LENGTH))?.[0];

/**
 * Replaces each mask shape that only appears once the pieces are joined, as `[SECRET_1]` does from
 * `[SECRET_`, `1` and `]`. Returns undefined if nothing changes.
 */
export function replaceAssembledShapes(
  pieces: readonly string[],
  replace: (shape: string) => string,
): string[] | undefined {
  const result = [...pieces];
  result.forEach((piece, first) => {
    const beginning = shapeBeginningOf(piece);
    const shape = beginning && shapeAcross(beginning, result, first + 1);
    const replacement = shape && replace(shape);
    if (!beginning || !shape || replacement === shape) return;
    result[first] = `${piece.slice(0, -beginning.length)}${replacement}`;
    for (let i = first + 1, left = shape.length - beginning.length; left > 0; i++) {
      const next = result[i] ?? '';
      result[i] = next.slice(left);
      left -= next.length;
    }
  });
  return result.some((piece, i) => piece !== pieces[i]) ? result : undefined;
}

function shapeAcross(beginning: string, pieces: readonly string[], next: number): string | undefined {
  let text = beginning;
  for (let i = next; i < pieces.length && text.length < MAX_SHAPE_LENGTH; i++) {
    text += pieces[i]?.slice(0, MAX_SHAPE_LENGTH) ?? '';
  }
  const [shape] = maskShapesIn(text);
  return shape?.start === 0 ? text.slice(0, shape.end) : undefined;
}
