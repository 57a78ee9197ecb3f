import { startProgress } from '../terminal/progress.js';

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
