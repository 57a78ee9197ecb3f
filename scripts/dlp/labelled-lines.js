import { readFileSync } from 'node:fs';

function parseLine(line) {
  let parsed;
  try {
    parsed = JSON.parse(line);
  } catch {
    throw new Error('is not JSON; the file must be UTF-8, with one object on each line');
  }
  const { text, spans } = parsed ?? {};
  if (typeof text !== 'string' || !Array.isArray(spans))
    throw new Error('must have a string "text" and a list "spans"');
  return {
    text,
    spans: spans.map((span, index) => {
      const { start, end, type } = span ?? {};
      const isInside =
        Number.isInteger(start) && Number.isInteger(end) && 0 <= start && start < end && end <= text.length;
      if (isInside && typeof type === 'string')
        return { start, end, type: type.normalize('NFKC').trim().toUpperCase() };
      throw new Error(`spans[${index}] must have a "type", and a "start" and "end" within the text in UTF-16 units`);
    }),
  };
}

/** Reads lines of `{"text", "spans": [{"start", "end", "type"}]}`. An error names the file and the line. */
export function readLabelledLines(path) {
  const lines = new TextDecoder()
    .decode(readFileSync(path))
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      try {
        return line.trim() === '' ? [] : [{ number: index + 1, ...parseLine(line) }];
      } catch (error) {
        throw new Error(`${path}, line ${index + 1}: ${error.message}`, { cause: error });
      }
    });
  if (lines.length === 0) throw new Error(`${path} has no labelled lines`);
  return lines;
}
