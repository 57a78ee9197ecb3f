/**
 * Resolves to the first answer that a second broker confirms, which means that `keyOf` gives the same
 * for both. Of three brokers, one alone is not believed: it may be cut off, and the other two may
 * have elected new leaders. Fewer than three cannot do that, so any one answer is enough then.
 */
export function firstAgreed<T>(answers: readonly Promise<T>[], keyOf: (answer: T) => string): Promise<T> {
  return new Promise((resolve, reject) => {
    const heard = new Set<string>();
    const hear = (answer: T) => (heard.has(keyOf(answer)) ? resolve(answer) : heard.add(keyOf(answer)));
    Promise.allSettled(answers.map((answer) => answer.then(hear)))
      .then(() => (answers.length < 3 ? anyOf(answers) : noneOf(answers)))
      .then(resolve, reject);
  });
}

const anyOf = <T>(answers: readonly Promise<T>[]) => Promise.any(answers).catch(() => noneOf(answers));

/** Rejects with the first failure, if there is one. */
async function noneOf(answers: readonly Promise<unknown>[]): Promise<never> {
  await Promise.all(answers);
  throw new Error('No two brokers agree on the leaders.');
}
