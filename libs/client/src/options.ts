import type { Warning } from '#api';
import type { SkillogConnectionError, SkillogError } from './errors.js';

export interface ClientOptions {
  /** The server's address, such as `http://127.0.0.1:7400`. Behind a proxy it may have a path. */
  url: string;
  /** A key or a token. A function is called before each attempt, so that it can renew a token. */
  key: string | (() => string | Promise<string>);
  /** How long one attempt may take, with its answer's body. Default: 30 seconds, or 5 minutes with files. */
  timeoutMs?: number;
  /** How often a request is sent again after a 503 or a lost connection. Default: 4. */
  retries?: number;
  /** The total wait between attempts, for 429s too. Default: 2 minutes; 0 never retries. */
  maxWaitMs?: number;
  /** Called before each wait. */
  onRetry?: (retry: Retry) => void;
  /** Called for each answer that may lack recent changes, because the server is behind. */
  onStale?: () => void;
}

export interface Retry {
  error: SkillogError | SkillogConnectionError;
  waitMs: number;
}

export interface RequestOptions {
  /** Ends the request and its retries with the signal's reason. A write may still be applied. */
  signal?: AbortSignal;
}

export interface WriteOptions extends RequestOptions {
  /** Default: a random one. Give your own to repeat a write safely, even after a restart. */
  idempotencyKey?: string;
}

export interface VersionedWriteOptions extends WriteOptions {
  /** Refuse with `version_conflict` unless the skill or policy is still at this version. */
  ifVersion?: number;
}

export interface LabelledWriteOptions extends VersionedWriteOptions {
  /** Refuse with `version_conflict` unless the skill's `labels` are still these. Moving one makes no version. */
  ifLabels?: Record<string, number>;
}

export interface UploadOptions {
  /**
   * The bytes of the skill's `files` and `original`, in any order. The server matches them by their
   * hashes. Leave out those that the skill's latest version holds already.
   */
  contents?: readonly (Uint8Array | Blob)[];
}

export interface ConditionalWriteOptions extends WriteOptions {
  /** True only changes what exists, and false only creates; else it is `version_conflict`. */
  ifExists?: boolean;
}

export interface ListOptions extends RequestOptions {
  /** How many items each request fetches. */
  pageSize?: number;
  /** Where to start: the `next` of an earlier page. */
  cursor?: string;
}

export interface SearchOptions extends ListOptions {
  /** Only the items whose id or name holds this text, in any letter case. */
  q?: string;
}

export interface ToolOptions extends RequestOptions {
  /** Only the skills with these words in their slug, name, description or tags, best first. */
  q?: string;
  /** Only the skills with this tag, or with all of several that have commas between them. */
  tag?: string;
  /** Only the skills with these slugs or tool names. */
  slugs?: string[];
  /** Called if a provider would refuse the list, or it lacks a slug. Default: `console.warn`. */
  onWarning?: (warning: Warning) => void;
}

export interface OrderedListOptions extends ListOptions {
  /** Default: `asc`, the oldest first. */
  order?: 'asc' | 'desc';
}
