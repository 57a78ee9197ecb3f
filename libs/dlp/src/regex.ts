// Short forms for building regular expressions, and for running them at a known place in a text.

export const { raw } = String;

/** Builds a pattern that matches wherever one of these does. Their flags are not kept. */
export const anyOf = (...patterns: (string | RegExp)[]) =>
  new RegExp(patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source)).join('|'));

/** Builds a pattern that matches only if one of these matches the whole text. */
export const exactlyOneOf = (sources: string[], flags = '') => new RegExp(`^(?:${sources.join('|')})$`, flags);

/** Runs a sticky pattern at `index`, or a global one from there. `lastIndex` ends up after it. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Like `matchAt`, for callers that do not need the match. */
export function testAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** Builds a test of whether one of these patterns ends where a span starts. */
export function before(...sources: string[]) {
  const pattern = new RegExp(`(?<=${sources.join('|')})`, 'y');
  return (text: string, { start }: { start: number }) => testAt(pattern, text, start);
}

/** Builds a test of whether one of these patterns starts where a span ends. */
export function after(...sources: string[]) {
  const pattern = new RegExp(sources.join('|'), 'y');
  return (text: string, { end }: { end: number }) => testAt(pattern, text, end);
}
