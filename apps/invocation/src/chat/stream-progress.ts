import type { JsonObject } from '#api';
import { isList, isObject } from './exact-json.js';
import { badReply } from './upstream-error.js';

/** This bounds the memory of one stream. OpenAI's own limit for `n` is 128. */
const MAX_CHOICES = 4096;

/**
 * Tells a whole stream from one that was cut short. `[DONE]` does not, because servers and proxies also send it after
 * a failure. A stream is whole when it has a choice, and every choice that began has had a finish reason.
 */
export class StreamProgress {
  private readonly begun = new Set<number>();
  private readonly finished = new Set<number>();

  note({ choices }: JsonObject): void {
    for (const choice of isList(choices) ? choices.filter(isObject) : []) {
      const index = typeof choice.index === 'number' ? choice.index : 0;
      this.begun.add(index);
      if (this.begun.size > MAX_CHOICES) throw badReply(`has over ${MAX_CHOICES} choices`);
      // Mistral and OpenRouter give a failed choice the reason `error`.
      if (choice.finish_reason && choice.finish_reason !== 'error') this.finished.add(index);
    }
  }

  requireWhole(): void {
    if (this.begun.size === 0) throw badReply('holds no answer');
    if (this.finished.size < this.begun.size) throw badReply('ended before the answer was finished');
  }
}
