/** The work that one call may cause. A step is about the cost of applying one simple keyword to one value. */
const MAX_STEPS = 10_000_000;

class OutOfSteps extends Error {}

/** Whether work ended for want of steps, or of stack, which Ajv's code for a very wide schema uses freely. */
export const isOverwork = (error: unknown): boolean => error instanceof OutOfSteps || error instanceof RangeError;

/** A fair schema and a fair input can still be slow together. Counting work, unlike timing it, is repeatable. */
export class Meter {
  private left = MAX_STEPS;

  reset(): void {
    this.left = MAX_STEPS;
  }

  spend(steps: number): void {
    this.left -= steps;
    if (this.left < 0) throw new OutOfSteps();
  }
}
