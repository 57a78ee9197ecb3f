import type { KeyContext } from './detector.js';
import type { Finding } from './finding.js';
import { PatternBudget } from './own-patterns.js';
import type { Rules } from './rules.js';
import { findAll } from './scan.js';
import type { WorkLimits } from './workload.js';

/** The scans of one request, in order. A second pass reads the same texts in the same order, and reuses them. */
export class Scans {
  private readonly done: { text: string; key: string; findings: Finding[] }[] = [];
  private readonly budget: PatternBudget;
  private position = 0;

  constructor(limits: WorkLimits) {
    this.budget = new PatternBudget(limits);
  }

  /** Unsorted and overlapping. The list must not be changed. */
  next(text: string, place: KeyContext, rules: Rules): Finding[] {
    let scan = this.done[this.position];
    if (scan?.text !== text || scan.key !== place.key) {
      scan = { text, key: place.key, findings: findAll(text, place, rules, this.budget) };
    }
    this.done[this.position++] = scan;
    return scan.findings;
  }

  rewind(): void {
    this.position = 0;
  }
}
