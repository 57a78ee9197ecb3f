import { inertLine } from './output.js';
import { io } from './io.js';

const REDRAW_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

interface Progress {
  /** Cheap enough to call for every item. */
  update(done: number): void;
  /** Takes the line away again. Call it before printing anything else, also after a failure. */
  finish(): void;
}

/** Shows progress if standard error is a terminal: a percentage if `total` is given, or a count. */
export function startProgress(label: string, total?: number): Progress {
  const { stderr } = io;
  // Work that ends before the first redraw shows nothing.
  let drawnAt = performance.now();
  let visible = false;

  return {
    update(done) {
      if (!stderr.isTTY || performance.now() - drawnAt < REDRAW_MS) return;
      const amount = total ? `${Math.min(100, Math.floor((100 * done) / total))}%` : done.toLocaleString('en');
      stderr.write(`${CLEAR_LINE}${inertLine(label)}: ${amount}`);
      drawnAt = performance.now();
      visible = true;
    },
    finish() {
      if (visible) stderr.write(CLEAR_LINE);
      visible = false;
    },
  };
}

/** Works through items one at a time, with a progress line. */
export async function withProgress<T>(label: string, items: T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const progress = startProgress(label, items.length);
  try {
    for (const [index, item] of items.entries()) {
      progress.update(index);
      await work(item);
    }
  } finally {
    progress.finish();
  }
}
