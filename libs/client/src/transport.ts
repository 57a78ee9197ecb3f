import type { Page, PartOf, RouteName } from '#api';
import { attempt } from './attempt.js';
import { chunksOf } from './download.js';
import { apiUrl, baseUrl, bodyOf, headerValue, randomKey } from './encoding.js';
import { open, streamEvents, type StreamRequest } from './event-stream.js';
import { Listing } from './listing.js';
import type {
  ClientOptions,
  ConditionalWriteOptions,
  ListOptions,
  RequestOptions,
  UploadOptions,
  VersionedWriteOptions,
} from './options.js';
import { retrying } from './retrying.js';

const DEFAULT_TIMEOUT_MS = 30_000;
const UPLOAD_TIMEOUT_MS = 300_000;

/** The highest `seq` that a client's writes have reached in its org. */
export interface Progress {
  seq: number;
}

/** The names in a path that start with a colon or a star: `'id' | 'n'` for `/skills/:id/versions/:n`. */
type ParamsIn<Path> = Path extends `${infer Head}/${infer Tail}`
  ? ParamsIn<Head> | ParamsIn<Tail>
  : Path extends `${':' | '*'}${infer Name}`
    ? Name
    : never;

type Params<Name extends RouteName> = Record<ParamsIn<Name>, string | number>;

/** What a route is sent: the values for its path, and the query and body that it declares. */
type Input<Name extends RouteName> = Params<Name> & { query?: PartOf<Name, 'query'>; body?: PartOf<Name, 'body'> };

type Answer<Name extends RouteName> = PartOf<Name, 'answer'>;
type Item<Name extends RouteName> = Answer<Name> extends Page<infer T> ? T : never;

/** A route that is open to all is sent no key. */
type TransportOptions = Omit<ClientOptions, 'key'> & Partial<ClientOptions>;

const bearer = (key: string) => `Bearer ${headerValue('The key', key)}`;

type SendOptions = VersionedWriteOptions & ConditionalWriteOptions & UploadOptions;

/** One group of routes. To add another, extend this and give it a field in `SkillogClient`. */
export abstract class Area {
  constructor(protected readonly transport: Transport) {}
}

/**
 * Sends requests, with what they all share: headers, retries, paging and reading one's own writes.
 * It knows routes only as types, so the client loads none of the server's schemas.
 */
export class Transport {
  readonly #options: TransportOptions;
  readonly #url: string;
  readonly #identity: Record<string, string>;
  readonly #progress: Progress | undefined;

  /** Without `progress`, no `seq` is remembered or demanded. */
  constructor(options: TransportOptions, progress?: Progress, onBehalfOf?: string) {
    this.#options = options;
    this.#url = baseUrl(options.url);
    this.#progress = progress;
    this.#identity = {
      ...(typeof options.key === 'string' && { Authorization: bearer(options.key) }),
      ...(onBehalfOf !== undefined && { 'On-Behalf-Of': headerValue('A user id', onBehalfOf) }),
    };
  }

  /** The server's URL, with no slash at its end. */
  get url(): string {
    return this.#url;
  }

  /** For a request that changes nothing, whatever its method. */
  async read<N extends RouteName>(route: N, input: Input<N>, options?: RequestOptions): Promise<Answer<N>> {
    return (await this.readVersioned(route, input, options)).body;
  }

  /** Like `read`, and also gives the version in the answer's ETag. */
  async readVersioned<N extends RouteName>(route: N, input: Input<N>, { signal }: RequestOptions = {}) {
    const { body, headers } = await this.#send(route, input, { signal });
    return { body: body as Answer<N>, version: Number(/\d+/.exec(headers.get('ETag') ?? '')?.[0] ?? 0) };
  }

  async write<N extends RouteName>(route: N, input: Input<N>, options: SendOptions = {}): Promise<Answer<N>> {
    const idempotencyKey = options.idempotencyKey ?? randomKey();
    return (await this.#send(route, input, { ...options, idempotencyKey })).body as Answer<N>;
  }

  /** Any other field of `options` is sent as a filter. */
  list<N extends RouteName>(route: N, params: Params<N>, options: ListOptions = {}): Listing<Item<N>> {
    const { pageSize, cursor: start, signal, ...filter } = options;
    return new Listing(async (cursor = start) => {
      const query = { ...filter, limit: pageSize, cursor };
      return (await this.#send(route, { ...params, query }, { signal })).body as Page<Item<N>>;
    });
  }

  stream<T, N extends RouteName>(route: N, input: Input<N>, { signal }: RequestOptions): AsyncGenerator<T, void> {
    return streamEvents(this.#streamRequest(route, input, signal), this.#options);
  }

  async *download<N extends RouteName>(route: N, input: Input<N>, type: string, { signal }: RequestOptions = {}) {
    const request = this.#streamRequest(route, input, signal);
    const { body } = await retrying(() => open(request, type), this.#options, { signal });
    yield* chunksOf(body as ReadableStream<Uint8Array>, request.timeoutMs, signal);
  }

  #streamRequest(route: RouteName, input: { query?: unknown }, signal: AbortSignal | undefined): StreamRequest {
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = this.#options;
    const url = apiUrl(this.#url, route, input);
    return { url, headers: this.#headers({}), withKey: this.#withKey, timeoutMs, signal };
  }

  async #send(route: RouteName, input: { query?: unknown; body?: unknown }, options: SendOptions) {
    const [method] = route.split(' ');
    const url = apiUrl(this.#url, route, input);
    const body = input.body ? bodyOf(input.body, options.contents ?? []) : undefined;
    const headers = this.#headers(options);
    if (typeof body === 'string') headers.set('Content-Type', 'application/json');
    const init = { method, body, signal: options.signal };
    const { timeoutMs = body instanceof FormData ? UPLOAD_TIMEOUT_MS : DEFAULT_TIMEOUT_MS, onStale } = this.#options;

    const send = async () => attempt(url, { ...init, headers: await this.#withKey(headers) }, timeoutMs);
    const answer = await retrying(send, this.#options, options);

    const seq = Number(answer.headers.get('Skillog-Seq'));
    if (this.#progress && seq > this.#progress.seq) this.#progress.seq = seq;
    if (answer.headers.get('Skillog-Stale') === 'true') onStale?.();
    return answer;
  }

  /** A key that is given as a function is asked for at each attempt, since a token may expire between two. */
  readonly #withKey = async (headers: Headers): Promise<Headers> => {
    const { key } = this.#options;
    if (typeof key === 'function') headers.set('Authorization', bearer(await key()));
    return headers;
  };

  #headers({ idempotencyKey, ifVersion, ifExists }: SendOptions): Headers {
    const headers = new Headers(this.#identity);
    if (idempotencyKey !== undefined) headers.set('Idempotency-Key', headerValue('An idempotency key', idempotencyKey));
    if (ifVersion !== undefined) headers.set('If-Match', `"${ifVersion}"`);
    if (ifExists !== undefined) headers.set(ifExists ? 'If-Match' : 'If-None-Match', '*');
    if (this.#progress?.seq) headers.set('Skillog-Min-Seq', String(this.#progress.seq));
    return headers;
  }
}
