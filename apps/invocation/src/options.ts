export const CONSISTENCIES = ['strict', 'eventual'] as const;
export type Consistency = (typeof CONSISTENCIES)[number];

/** A class, so that Nest can inject it by type. */
export abstract class InvocationOptions {
  abstract consistency: Consistency;
  abstract maxStaleMs: number;
}
