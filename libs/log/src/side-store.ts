import { EventEmitter, once } from 'node:events';
import { asSentence, reasonOf } from './kafka/errors.js';
import type { Reader, SideChange, SideLog } from './port.js';

const CATCH_UP_MS = 5000;
/** How long a view waits before it reads again after a failure. */
const REREAD_MS = 3000;

/**
 * The latest value of each key, shared by all instances and kept through restarts, for state that does not belong in the
 * journal. No backup holds it. It can fail while the journal works, as on a full disk or under an ACL that leaves out its
 * topic, so its users must try again later and never stop the server.
 *
 * There is no conditional write: the last put of a key holds. To claim a key, put it, catch up, and see whose value it has.
 */
export class SideStore {
  /** Stored keys begin with the journal's id, so that the values of a journal that was replaced are never seen. */
  private readonly namespace: string;
  private readonly views: SideView[] = [];

  constructor(
    private readonly side: SideLog,
    journalId: string,
    private readonly warn: (message: string) => void,
  ) {
    this.namespace = `${journalId}/`;
  }

  /**
   * Resolves once the changes are durable. After `AppendRefused` none was made. After any other rejection some may have
   * been. On Kafka an attempt that timed out can still land, even after a later put.
   */
  put(changes: readonly SideChange[]): Promise<void> {
    return this.side.put(changes.map(({ key, value }) => ({ key: this.namespace + key, value })));
  }

  /**
   * Follows the keys that begin with `prefix` until the store is closed. `onChange` hears of each change just after the
   * view has it, in the same order on every instance. Of the time before, it is sure to hear only the latest values.
   */
  follow(prefix: string, onChange: (change: SideChange) => void = () => undefined): SideView {
    const view = new SideView(this.side, { namespace: this.namespace, prefix, onChange, warn: this.warn });
    this.views.push(view);
    return view;
  }

  close(): void {
    for (const view of this.views) view.stop();
  }
}

interface ViewOptions {
  namespace: string;
  prefix: string;
  onChange: (change: SideChange) => void;
  warn: (message: string) => void;
}

/** A copy in memory of some keys of the side store. If its reader fails, it deletes all its keys and reads again. */
export class SideView {
  private readonly latest = new Map<string, string>();
  /** By whole key, prefix included. They may be old or incomplete until `catchUp` has resolved. */
  readonly values: ReadonlyMap<string, string> = this.latest;
  private readonly progress = new EventEmitter().setMaxListeners(0);
  private position = -1;
  private reader: Reader | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Why the view is not being read at present. */
  private failure: Error | undefined;

  constructor(
    private readonly side: SideLog,
    private readonly options: ViewOptions,
  ) {
    this.read();
  }

  /** Resolves once the view has every put that was acknowledged before this call. It rejects rather than wait long. */
  async catchUp(): Promise<void> {
    const end = await this.side.end();
    const signal = AbortSignal.timeout(CATCH_UP_MS);
    while (!this.failure && this.position < end) await once(this.progress, 'change', { signal });
    if (this.failure) throw this.failure;
  }

  stop(): void {
    clearTimeout(this.timer);
    void this.reader?.stop();
    this.failure = new Error('The side store is closed.');
    this.progress.emit('change');
  }

  private read(): void {
    const { namespace, prefix } = this.options;
    this.reader = this.side.read(
      (changes, position) => {
        for (const { key, value } of changes) {
          if (key.startsWith(namespace + prefix)) this.apply({ key: key.slice(namespace.length), value });
        }
        this.position = position;
        this.failure = undefined;
        this.progress.emit('change');
      },
      (error) => this.readAgain(error),
    );
  }

  private apply({ key, value }: SideChange): void {
    if (value === null) this.latest.delete(key);
    else this.latest.set(key, value);
    this.options.onChange({ key, value });
  }

  private readAgain(cause: unknown): void {
    const message = `Cannot read the side store for now, and will keep trying. ${asSentence(reasonOf(cause))}`;
    if (!this.failure) this.options.warn(message);
    this.failure = new Error(message, { cause });
    this.progress.emit('change');
    this.timer = setTimeout(() => this.read(), REREAD_MS).unref();
    for (const key of this.latest.keys()) this.apply({ key, value: null });
  }
}
