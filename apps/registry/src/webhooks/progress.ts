import type { Webhook } from '#api';
import type { SideStore, SideView } from '#log';

/** How far a webhook has come. It is kept out of the journal, where each delivery would be a new event to deliver. */
export interface Progress extends Pick<Webhook, 'lastDeliveredAt' | 'lastError'> {
  /** Every event up to this one has been delivered, or is of a type that the webhook does not want. */
  seq: number;
  /** The hash of that event's commit, which shows whether the journal is still the one that was delivered from. */
  hash: string | undefined;
}

const PREFIX = 'webhook-progress/';

/** Each webhook's progress, in the side store. Nothing is read before the first question. */
export class ProgressStore {
  private view: SideView | undefined;

  constructor(private readonly side: SideStore) {}

  /** Includes every save that any registry made before this call. */
  async read(webhookId: string): Promise<Progress | undefined> {
    this.view ??= this.side.follow(PREFIX);
    await this.view.catchUp();
    const value = this.view.values.get(PREFIX + webhookId);
    return value === undefined ? undefined : (JSON.parse(value) as Progress);
  }

  /** Whether this is the stored progress, as far as this registry has heard. */
  holds(webhookId: string, progress: Progress | undefined): boolean {
    return this.view?.values.get(PREFIX + webhookId) === JSON.stringify(progress);
  }

  /** Null deletes it. */
  save(webhookId: string, progress: Progress | null): Promise<void> {
    return this.side.put([{ key: PREFIX + webhookId, value: progress && JSON.stringify(progress) }]);
  }
}
