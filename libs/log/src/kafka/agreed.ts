/**
 * The first answer whose `gist` another has given too. Among three, a lone one is not believed, since the other two may
 * have gone on without it. Among fewer they cannot have, so the first in the list that came at all will do.
 */
export function agreed<T>(answers: readonly Promise<T>[], gist: (answer: T) => string): Promise<T> {
  return new Promise((resolve, reject) => {
    const heard = new Set<string>();
    const hear = (answer: T) => (heard.has(gist(answer)) ? resolve(answer) : heard.add(gist(answer)));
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
