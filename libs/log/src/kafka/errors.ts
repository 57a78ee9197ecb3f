/** The brokers know no such topic or partition. A broker may also say so just after its creation. */
export class TopicMissing extends Error {}

/** A broker or an OAuth token endpoint refuses the credentials. The message says which settings to check. */
export class LoginFailed extends Error {
  readonly retriable = false;
}

/** Whether a broker answered with one of these error codes, by KafkaJS's names for them. */
export function isBrokerError(error: unknown, ...types: string[]): error is Error & { type: unknown } {
  return error instanceof Error && 'type' in error && types.includes(String(error.type));
}

export function reasonOf(error: unknown): string {
  // A name with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** Makes a broker's words fit into a message of one line. */
export const asSentence = (text: string): string =>
  text
    .replaceAll(/\p{Cc}+/gu, ' ')
    .trim()
    .replace(/\.?$/, '.');
