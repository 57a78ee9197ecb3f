import type { Page } from '#api';

/** A list that fetches pages as `for await` needs them. Each use starts from the first page. */
export class Listing<T> implements AsyncIterable<T> {
  readonly #fetchPage: (cursor?: string) => Promise<Page<T>>;

  constructor(fetchPage: (cursor?: string) => Promise<Page<T>>) {
    this.#fetchPage = fetchPage;
  }

  /** The first page alone. Its `next` is the `cursor` of a listing that goes on from there. */
  page(): Promise<Page<T>> {
    return this.#fetchPage();
  }

  async all(): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this) items.push(item);
    return items;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T, void> {
    let cursor: string | undefined;
    do {
      const { items, next } = await this.#fetchPage(cursor);
      yield* items;
      cursor = next ?? undefined;
    } while (cursor !== undefined);
  }
}
