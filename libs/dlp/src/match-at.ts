/** Runs a sticky pattern at an index, or a global one from there. Its `lastIndex` is then the end of the match. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
