/** Why a command cannot go on. Each line of `advice` says more, or what to do next. */
export class Failure extends Error {
  readonly advice: string[];

  constructor(message: string, ...advice: string[]) {
    super(message);
    this.advice = advice;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
