import { LRUCache } from 'lru-cache';
import type { SideStore, SideView } from '#log';

const PREFIX = 'key-use/';
/** An instance records at most one use of a key in this long, so that a busy key causes few writes. */
const PRECISION_MS = 60_000;
const MAX_RECENT_KEYS = 10_000;

/** When each key was last used, on any instance. The times are in the side store, because a read must not write to the journal. */
export class KeyUses {
  private readonly recent = new LRUCache<string, true>({ max: MAX_RECENT_KEYS, ttl: PRECISION_MS });
  private readonly unstored = new Map<string, string>();
  private view: SideView | undefined;

  constructor(private readonly store: SideStore) {}

  record(keyId: string): void {
    if (this.recent.has(keyId)) return;
    this.recent.set(keyId, true);
    this.unstored.set(keyId, new Date().toISOString());
  }

  /**
   * Returns a lookup by key id, which gives null for a key that has no recorded use. If the store cannot be read, it gives
   * undefined for all keys instead of failing, because an admin may be looking for a leaked key to revoke.
   */
  async read(): Promise<(keyId: string) => string | null | undefined> {
    const view = (this.view ??= this.store.follow(PREFIX));
    const unstored = new Map(this.unstored);
    return view.catchUp().then(
      () => (keyId) => unstored.get(keyId) ?? view.values.get(PREFIX + keyId) ?? null,
      () => () => undefined,
    );
  }

  async flush(): Promise<void> {
    const uses = [...this.unstored];
    if (uses.length === 0) return;
    await this.store.put(uses.map(([keyId, time]) => ({ key: PREFIX + keyId, value: time })));
    for (const [keyId, time] of uses) if (this.unstored.get(keyId) === time) this.unstored.delete(keyId);
  }
}
