import fc from 'fast-check';

/** Inputs for each property. For a long run, set FUZZ_RUNS, and TEST_SEED for other inputs. */
const RUNS = Number(process.env.FUZZ_RUNS ?? 100);

/** What means something to one of the parsers, or to text itself. */
const TOKENS = [
  ...['{{', '}}', '{{{', '{{#if a}}', '{{/if}}', '{{x}}', '${', '$1', '$ARGUMENTS', '!{', '@{', '\\', '|', '@', '/'],
  ...['"', "'", '“', '”', '"""', '`', '```', '=', ':', ': ', ',', '?', '#', '[', ']', '{', '}', '(', ')', '<', '>'],
  ...['\n---\n', '\n', '\r', '\r\n', '\t', ' ', '\n  ', '\n- ', '&a ', '*a', '<<: ', '!!binary ', '!!set ', '? '],
  ...['\0', '\ufeff', '\u2028', '\u200b', '\u0301', '\ud83d', '\udc00', '😀', 'İ', 'ß', '＜', '<tool_call>'],
  ...['__proto__', 'constructor', 'toString', 'null', 'true', '-1', '1e400', '.nan', '2026-01-01', '9'.repeat(30)],
];

export const DEEP = 'deep value';

/** One of the odd values stands for a nesting that `JSON.stringify` itself could not write. */
export const stringify = (value: unknown, indent?: number) =>
  JSON.stringify(value, null, indent).replaceAll(`"${DEEP}"`, '['.repeat(10_000) + ']'.repeat(10_000));

const VALUES = [
  DEEP,
  ...[null, true, 0, -1, 1.5, 2 ** 53, '', ' ', '__proto__', '\ud83d', '{{x}}', [], [[]], [null], {}],
  ...[{ toString: 0, valueOf: 0 }, [{ toString: 0, valueOf: 0 }], JSON.parse('{"__proto__":{"a":1}}')],
];

const place = fc.noBias(fc.nat());
const edits = fc.array(fc.tuple(fc.nat(6), place, place, fc.constantFrom(...TOKENS)), { minLength: 1, maxLength: 4 });

function edit(text: string, [kind, a, b, token]: [number, number, number, string]) {
  const start = a % (text.length + 1);
  const [before, piece, after] = [
    text.slice(0, start),
    text.slice(start, start + (b % 24)),
    text.slice(start + (b % 24)),
  ];
  const lines = text.split('\n');
  return [
    () => before + token + piece + after,
    () => before + token + after,
    () => before + after,
    () => before + piece.repeat(2 + (b % 200)) + after,
    () => before + token.repeat(b % 3000) + piece + after,
    () => (b % 4 === 0 ? before : lines.toSpliced(a % lines.length, 1).join('\n')),
    () => lines.toSpliced(a % lines.length, 0, lines[b % lines.length]).join('\n'),
  ][kind]();
}

/** One of the samples, with up to four pieces added, replaced, repeated or removed. */
export const mutatedText = (...samples: string[]) =>
  fc.tuple(fc.constantFrom(...samples), edits).map(([sample, steps]) => steps.reduce(edit, sample));

function slotsOf(holder: object): [object, string][] {
  return Object.entries(holder).flatMap(([key, value]): [object, string][] => [
    [holder, key],
    ...(typeof value === 'object' && value !== null ? slotsOf(value) : []),
  ]);
}

/** Still JSON, with up to three values replaced by an odd one or by another of its own, or removed. */
export const mutatedJson = (sample: object) =>
  fc.array(fc.tuple(place, place), { minLength: 1, maxLength: 3 }).map((steps) => {
    const copy = structuredClone(sample);
    for (const [a, b] of steps) {
      const slots = slotsOf(copy);
      if (slots.length === 0) break;
      const [[holder, key], [source, name]] = [slots[a % slots.length], slots[b % slots.length]];
      const value = b % 3 === 0 ? source[name] : [undefined, ...VALUES][(b >> 2) % (VALUES.length + 1)];
      Object.defineProperty(holder, key, { value: structuredClone(value) });
    }
    return JSON.parse(JSON.stringify(copy));
  });

/** Fails on the first input that makes `check` throw. A hang shows as a run that does not end. */
export function fuzz<T>(inputs: fc.Arbitrary<T>, check: (input: T) => unknown) {
  fc.assert(
    fc.property(inputs, (input) => void check(input)),
    { numRuns: RUNS, endOnFailure: true },
  );
}
