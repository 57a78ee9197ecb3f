import { LogUnfit } from '../port.js';

/** The brokers know no such topic or partition. For a moment after its creation, that can be old news. */
export class TopicMissing extends Error {}

/** Whether a broker answered with one of these error codes, by KafkaJS's names for them. */
export function isAnswer(error: unknown, ...types: string[]): error is Error {
  return error instanceof Error && 'type' in error && types.includes(String(error.type));
}

/** Whether asking again is pointless. */
export function isFinal(error: unknown): boolean {
  return error instanceof LogUnfit || (error instanceof Error && 'retriable' in error && error.retriable === false);
}

export function reasonOf(error: unknown): string {
  // A name with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
