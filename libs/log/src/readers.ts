import type { Reader } from './port.js';

/** The running readers of one log. Each is a loop that ends when its signal is aborted, or fails by throwing. */
export class Readers {
  private readonly running = new Set<Reader>();

  start(loop: (stopped: AbortSignal) => Promise<void>, onFailure: (error: unknown) => void): Reader {
    const control = new AbortController();
    const done = loop(control.signal)
      .catch((error: unknown) => {
        if (!control.signal.aborted) onFailure(error);
      })
      .finally(() => this.running.delete(reader));
    const reader = {
      stop() {
        control.abort();
        return done;
      },
    };
    this.running.add(reader);
    return reader;
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.running].map((reader) => reader.stop()));
  }
}
