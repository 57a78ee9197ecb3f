import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Webhook, WebhookTest } from '#api';
import { Sealer } from '#dlp';
import type { OrgState, WebhookRow } from '#domain';
import { Journal, SideStore } from '#log';
import { Lifecycle, Settings } from '#server';
import { Logger, Telemetry } from '#telemetry';
import { Replica } from '../journal/replica.js';
import { Lease } from './lease.js';
import { eventMessage, testMessage } from './messages.js';
import { type Progress, ProgressStore } from './progress.js';
import { Receivers } from './receivers.js';
import { Sender, type SenderContext, SIDE_STORE_ERROR } from './sender.js';

/** A stop waits at most this long for the senders and the side store. */
const STOP_MS = 1500;

/** `progress` is undefined until the first is stored, and null if the side store cannot be read. */
export function viewWebhook(org: OrgState, webhook: WebhookRow, progress?: Progress | null): Webhook {
  const { sealedUrl, sealedSecret, seq: creationSeq, ...shown } = webhook;
  const position = progress === null ? null : (progress?.seq ?? creationSeq);
  const lastError = progress === null ? SIDE_STORE_ERROR : (progress?.lastError ?? null);
  return {
    ...shown,
    state: lastError === null ? 'ok' : 'failing',
    position,
    behind: position === null ? null : Math.max(0, org.seq - position),
    lastDeliveredAt: progress?.lastDeliveredAt ?? null,
    lastError,
  };
}

/** Runs a sender for each webhook, once the registry has caught up. On Kafka, only the holder of the lease does. */
@Injectable()
export class Deliveries implements OnApplicationShutdown {
  readonly receivers: Receivers;
  private readonly store: ProgressStore;
  /** The embedded log has one registry, which needs no lease. */
  private readonly lease: Lease | undefined;
  private readonly context: SenderContext;
  private readonly orgsWithWebhooks = new Set<OrgState>();
  private readonly senders = new Map<string, Sender>();
  private contending: Promise<void> | undefined;
  private isActive = false;

  constructor(
    private readonly replica: Replica,
    private readonly journal: Journal,
    private readonly lifecycle: Lifecycle,
    private readonly logger: Logger,
    settings: Settings,
    sealer: Sealer,
    side: SideStore,
    telemetry: Telemetry,
  ) {
    this.receivers = new Receivers(sealer, settings.webhookHosts);
    this.store = new ProgressStore(side);
    this.lease = settings.kafka && new Lease(side, () => this.adjust());
    const attempts = this.addMetrics(telemetry);
    this.context = {
      replica,
      logger,
      store: this.store,
      confirmLease: () => this.lease?.confirm(),
      deliver: async (webhook, stored, signal) => {
        const { org } = stored.record.commit;
        const message = eventMessage(journal.id, webhook.format, stored, replica.pastOf(org).about(stored.event));
        const outcome = await this.receivers.post(org, webhook, message, signal);
        attempts.inc({ outcome: outcome.delivered ? 'delivered' : 'failed' });
        return outcome;
      },
    };
    void replica.ready.then(() => this.start());
    replica.listen((step) => {
      if (!('rows' in step) || !step.rows.some(({ table }) => table === 'webhooks')) return;
      this.track(replica.fold.org(step.record.commit.org).state);
      this.adjust();
    });
    lifecycle.stopping.addEventListener('abort', () => {
      this.isActive = false;
      for (const sender of this.senders.values()) sender.stop();
    });
  }

  /** It answers even if the side store does not, so that an admin can still find a webhook to delete. */
  async statusOf(org: OrgState, webhook: WebhookRow): Promise<Webhook> {
    const stored = await this.store.read(webhook.id).catch(() => null);
    return viewWebhook(org, webhook, this.senders.get(webhook.id)?.unsaved ?? stored);
  }

  /** The registry that is asked sends the test itself, and leaves the webhook's position and status alone. */
  async test(org: string, webhook: WebhookRow, actor: string): Promise<WebhookTest> {
    const message = testMessage(this.journal.id, org, webhook, actor);
    const { retryAfterMs, ...answer } = await this.receivers.post(org, webhook, message, this.lifecycle.stopping);
    return answer;
  }

  async onApplicationShutdown(): Promise<void> {
    const ending = [...this.senders.values()].map(({ done }) => done);
    const released = Promise.all([this.contending, ...ending]).then(() => this.lease?.release());
    // A lease that could not be released expires by itself.
    await Promise.race([released.catch(() => undefined), sleep(STOP_MS, undefined, { ref: false })]);
  }

  private start(): void {
    const { stopping } = this.lifecycle;
    this.isActive = !stopping.aborted;
    for (const { state } of this.replica.fold.orgs.values()) this.track(state);
    this.adjust();
    const warn = (err: unknown) => this.logger.warn({ err }, 'Webhooks wait until the side store can be used');
    this.contending = this.lease?.contend(() => this.orgsWithWebhooks.size > 0, stopping, warn);
  }

  private track(org: OrgState): void {
    if (org.all('webhooks').length > 0) this.orgsWithWebhooks.add(org);
    else this.orgsWithWebhooks.delete(org);
  }

  private adjust(): void {
    if (!this.isActive) return;
    const maySend = this.lease?.isHeld ?? true;
    for (const [id, sender] of this.senders) {
      const isDeleted = sender.org.get('webhooks', id) === undefined;
      if (maySend && !isDeleted) continue;
      sender.stop();
      this.senders.delete(id);
      // A position that cannot be deleted is never read again.
      if (isDeleted) sender.done.then(() => this.store.save(id, null)).catch(() => undefined);
    }
    for (const org of maySend ? this.orgsWithWebhooks : []) {
      for (const webhook of org.all('webhooks')) {
        if (!this.senders.has(webhook.id)) this.senders.set(webhook.id, new Sender(org, webhook, this.context));
      }
    }
  }

  private addMetrics(telemetry: Telemetry) {
    const gauge = (name: string, help: string, valueOf: (sender: Sender) => number) =>
      telemetry.gauge(name, help, 'registry', () =>
        [...this.senders.values()].reduce((sum, sender) => sum + valueOf(sender), 0),
      );
    gauge('webhooks_served', 'Webhooks that this registry sends to', () => 1);
    gauge('webhooks_failing', 'Served webhooks whose last attempt failed', ({ isFailing }) => Number(isFailing));
    gauge('webhook_backlog_events', 'Events that the served webhooks have yet to pass', ({ behind }) => behind);
    return telemetry.counter('webhook_attempts', 'Attempts to deliver an event to a webhook', ['outcome']);
  }
}
