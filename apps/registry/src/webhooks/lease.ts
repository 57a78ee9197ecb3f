import { randomUUID } from 'node:crypto';
import type { SideStore, SideView } from '#log';
import { pause } from '../pause.js';

const KEY = 'webhook-lease';
const RENEW_MS = 1000;
const EXPIRY_MS = 4000;

/**
 * Chooses the one registry of a cluster that sends webhooks. The holder rewrites a key of the side store every second, and
 * another registry claims the key once it has seen no change for four. Each measures that on its own clock.
 *
 * The lease only prevents repeats. If two registries believe for a moment that they hold it, both send in order from a
 * position that was reached, so nothing is lost and no event first arrives out of turn.
 */
export class Lease {
  isHeld = false;
  private readonly holderId = randomUUID();
  private view: SideView | undefined;
  private changedAt = performance.now();

  constructor(
    private readonly side: SideStore,
    private readonly onChange: () => void,
  ) {}

  /** Claims and renews the lease whenever it is wanted, until `signal` aborts. */
  async contend(isWanted: () => boolean, signal: AbortSignal, onError: (error: unknown) => void): Promise<void> {
    for (let isFailing = false; !signal.aborted; await pause(RENEW_MS, signal)) {
      try {
        if (isWanted()) await this.claimOrRenew();
        else this.setHeld(false);
        isFailing = false;
      } catch (error) {
        if (!isFailing) onError(error);
        isFailing = true;
      }
    }
  }

  /** Finds out whether another registry has taken the lease, as it does while this process is frozen. */
  async confirm(): Promise<void> {
    if (!this.isOwn(await this.read())) this.setHeld(false);
  }

  /** Lets another registry take over without waiting for the expiry. */
  async release(): Promise<void> {
    if (this.isOwn(this.view?.values.get(KEY))) await this.side.put([{ key: KEY, value: null }]);
  }

  /** A claim counts only from the next round, by when the last of several rival claims has replaced the others. */
  private async claimOrRenew(): Promise<void> {
    const value = await this.read();
    this.setHeld(this.isOwn(value));
    const isFree = value === undefined || performance.now() - this.changedAt > EXPIRY_MS;
    if (this.isHeld || isFree) await this.side.put([{ key: KEY, value: this.holderId }]);
  }

  private async read(): Promise<string | undefined> {
    this.view ??= this.side.follow(KEY, () => (this.changedAt = performance.now()));
    await this.view.catchUp();
    return this.view.values.get(KEY);
  }

  private isOwn(value: string | undefined): boolean {
    return value === this.holderId;
  }

  private setHeld(isHeld: boolean): void {
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    this.onChange();
  }
}
