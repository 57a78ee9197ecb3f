import { join } from 'node:path';
import { type DynamicModule, Module, type OnApplicationShutdown } from '@nestjs/common';
import { Capacity } from '#domain';
import { Authenticator, Logger, Readiness } from '#http';
import { Journal, withReserve } from '#log';
import { DlpController } from './dlp/dlp.controller.js';
import { AuditController } from './audit/audit.controller.js';
import { ClockWatch } from './journal/clock-watch.js';
import { FeedController } from './feed/feed.controller.js';
import { History } from './history/history.js';
import { LabelsController } from './versions/labels.controller.js';
import { keepRepaired } from './history/repair.js';
import { Streams } from './audit/streams.js';
import { VersionsController } from './versions/versions.controller.js';
import { JournalController } from './journal/journal.controller.js';
import { Replica } from './journal/replica.js';
import { WriteLimit } from './journal/write-limit.js';
import { Writer } from './journal/writer.js';
import { KeysController } from './keys/keys.controller.js';
import { MembersController } from './members/members.controller.js';
import { DefaultOrg } from './orgs/default-org.js';
import { OrgsController } from './orgs/orgs.controller.js';
import { QuotaController } from './quota/quota.controller.js';
import { Catalog } from './skills/catalog.js';
import { PreviewController } from './skills/preview.controller.js';
import { SkillsController } from './skills/skills.controller.js';
import { Followers } from './subscriptions/followers.js';
import { SubscriptionsController } from './subscriptions/subscriptions.controller.js';
import { WorkspacesController } from './workspaces/workspaces.controller.js';

export interface RegistryOptions {
  /** Where its cache goes. The caller holds this folder's lock. */
  dataDir: string;
  /** False when the invocation service shares the port and serves the quota route. */
  servesQuota: boolean;
  orgCapacityMib: number;
  /** Whether the bytes that each user writes are limited. */
  limitsWrites: boolean;
}

@Module({
  controllers: [
    JournalController,
    SkillsController,
    PreviewController,
    OrgsController,
    MembersController,
    WorkspacesController,
    KeysController,
    DlpController,
    VersionsController,
    LabelsController,
    AuditController,
    FeedController,
    SubscriptionsController,
  ],
  providers: [Replica, Writer, Catalog, DefaultOrg, Streams, Followers, ClockWatch],
})
export class RegistryModule implements OnApplicationShutdown {
  static of({ dataDir, servesQuota, orgCapacityMib, limitsWrites }: RegistryOptions): DynamicModule {
    return {
      module: RegistryModule,
      controllers: servesQuota ? [QuotaController] : [],
      providers: [
        {
          provide: History,
          inject: [Logger],
          useFactory: (logger: Logger) => withReserve(dataDir, () => new History(join(dataDir, 'history.db'), logger)),
        },
        { provide: Capacity, useValue: new Capacity(orgCapacityMib) },
        { provide: WriteLimit, useValue: new WriteLimit(limitsWrites) },
      ],
    };
  }

  constructor(
    private readonly history: History,
    authenticator: Authenticator,
    replica: Replica,
    journal: Journal,
    readiness: Readiness,
    logger: Logger,
  ) {
    authenticator.consult((id) => replica.fold.org(id).state);
    void keepRepaired(history, journal.log, logger, readiness.stopping);
  }

  onApplicationShutdown(): void {
    this.history.close();
  }
}
