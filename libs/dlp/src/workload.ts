import { Refusal } from '#api';

/** How much work one request may cause. */
export interface WorkLimits {
  /** Characters scanned. A skill's default counts each time that a call uses it. */
  characters: number;
  /** Each text is a scan of its own, so many tiny ones cost far more than their size. */
  texts: number;
  /** The number of places where a value, or text that looks like a mask, was found. */
  findings: number;
  /** Characters that calls compile to. A short command can stand for a long template. */
  compiled: number;
  /** A text's length times a pattern's size. It bounds one search, which cannot be interrupted. */
  searchSteps: number;
  /** CPU time for all of an org's patterns. */
  patternMs: number;
  /** Time since the work began. It is checked only now and then, between small steps. */
  elapsedMs: number;
}

export const REQUEST_LIMITS: WorkLimits = {
  characters: 16 * 1024 * 1024,
  texts: 200_000,
  findings: 500_000,
  compiled: 32 * 1024 * 1024,
  searchSteps: 64 * 1024 * 1024,
  patternMs: 2000,
  elapsedMs: Infinity,
};

const STEPS_BETWEEN_CLOCK_READINGS = 64;

/** A refusal caused by `WorkLimits`. The same request may succeed under higher limits. */
export class OverLimit extends Refusal {
  constructor(detail: string) {
    super('too_large', detail);
  }
}

const tooManyFindings = (limit: number) => new OverLimit(`The request holds over ${limit} values to mask. Send less.`);

/** Stops a search before its matches fill the heap. They may overlap, so twice as many pass. */
export function checkMatchCount(count: number): void {
  if (count > 2 * REQUEST_LIMITS.findings) throw tooManyFindings(REQUEST_LIMITS.findings);
}

/** Counts the work of one request, and throws `OverLimit` as soon as a count passes its limit. */
export class Workload {
  private readonly startedAt = performance.now();
  private characters = 0;
  private texts = 0;
  private findings = 0;
  private compiled = 0;
  private steps = 0;

  constructor(readonly limits: WorkLimits) {}

  /** Call it before the scan, so that a text which is too long costs nothing. */
  countText(length: number): void {
    const { characters } = this.limits;
    if ((this.characters += length) > characters) {
      const excess = `The request holds over ${characters} characters to scan`;
      throw new OverLimit(`${excess}, with the defaults of its calls. Send less.`);
    }
    this.requireRoomForTexts(1);
    this.texts++;
    this.countStep();
  }

  /** Refuses texts before any memory is spent on them. They are counted as they are scanned. */
  requireRoomForTexts(count: number): void {
    const { texts } = this.limits;
    if (this.texts + count <= texts) return;
    throw new OverLimit(`The request holds over ${texts} separate texts and JSON values. Send less.`);
  }

  /** Counts a small piece of work that only the time limit bounds. */
  countStep(): void {
    if (++this.steps % STEPS_BETWEEN_CLOCK_READINGS > 0) return;
    if (performance.now() - this.startedAt <= this.limits.elapsedMs) return;
    throw new OverLimit('Masking takes too long. Send less.');
  }

  countFindings(count: number): void {
    this.requireRoomFor(count);
    this.findings += count;
  }

  /** Refuses findings before any work is spent on them. They are counted once they are masked. */
  requireRoomFor(findings: number): void {
    if (this.findings + findings > this.limits.findings) throw tooManyFindings(this.limits.findings);
  }

  countCompiled(length: number): void {
    const { compiled } = this.limits;
    if ((this.compiled += length) <= compiled) return;
    throw new OverLimit(`The calls of this conversation compile to over ${compiled} characters. Start a new one.`);
  }
}
