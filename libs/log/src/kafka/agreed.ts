/**
 * The first answer whose `gist` another has given too. If all have settled and no two agree, it is the first in the
 * list that came at all, or else the first failure.
 */
export function agreed<T>(answers: readonly Promise<T>[], gist: (answer: T) => string): Promise<T> {
  return new Promise((resolve, reject) => {
    const heard = new Set<string>();
    const hear = (answer: T) => (heard.has(gist(answer)) ? resolve(answer) : heard.add(gist(answer)));
    Promise.allSettled(answers.map((answer) => answer.then(hear)))
      .then(() => Promise.any(answers))
      .then(resolve, (all: unknown) => reject((all as AggregateError).errors[0] as Error));
  });
}
