/** One pattern that matches where any of these does. Their flags are not kept. */
export const anyOf = (...patterns: (string | RegExp)[]) =>
  new RegExp(patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source)).join('|'));
