import { setTimeout as sleep } from 'node:timers/promises';

/** Tasks start after this delay, so that a burst of writes runs each of them once. */
const DEBOUNCE_MS = 50;

/** The tasks of all orgs together may use about 1/N of the event loop's time. */
const TIME_SHARE = 5;

type Task = () => void;

/**
 * Runs background tasks with pauses between them, so that they cannot hold calls up. Each org has
 * its own queue and pauses for its own tasks only, so an org with many slow ones delays no other.
 */
export class ThrottledQueue {
  private readonly queues = new Map<string, Set<Task>>();

  /** A task that is already waiting keeps its place, and runs once. It must not throw. */
  add(org: string, task: Task): void {
    const queue = this.queues.get(org);
    if (queue) queue.add(task);
    else void this.drain(org, new Set([task]));
  }

  cancel(org: string, task: Task): void {
    this.queues.get(org)?.delete(task);
  }

  private async drain(org: string, queue: Set<Task>): Promise<void> {
    this.queues.set(org, queue);
    await sleep(DEBOUNCE_MS);
    for (const task of queue) {
      queue.delete(task);
      const startedAt = performance.now();
      task();
      await sleep((performance.now() - startedAt) * (TIME_SHARE * this.queues.size - 1));
    }
    this.queues.delete(org);
  }
}
