import { Module } from '@nestjs/common';
import { OrgLookup } from '#auth';
import { Capacity } from '#domain';
import { FileReader } from '#files';
import { projectionControllers } from '#projection';
import { type Service, Settings } from '#server';
import { ArchiveController } from './catalogs/archive.controller.js';
import { Archives } from './catalogs/archives.js';
import { CatalogsController } from './catalogs/catalogs.controller.js';
import { DiscoveryController } from './catalogs/discovery.controller.js';
import { Discovery } from './catalogs/discovery.js';
import { DlpController } from './dlp/dlp.controller.js';
import { AuditController } from './audit/audit.controller.js';
import { ClockWatch } from './journal/clock-watch.js';
import { FeedController } from './feed/feed.controller.js';
import { FilesController } from './files/files.controller.js';
import { UploadSweeper } from './files/upload-sweeper.js';
import { Uploads } from './files/uploads.js';
import { History } from './history/history.js';
import { Streams } from './audit/streams.js';
import { VersionsController } from './versions/versions.controller.js';
import { Replica } from './journal/replica.js';
import { WriteLimit } from './journal/write-limit.js';
import { Writer } from './journal/writer.js';
import { KeysController } from './keys/keys.controller.js';
import { GroupsController } from './members/groups.controller.js';
import { MembersController } from './members/members.controller.js';
import { DefaultOrg } from './orgs/default-org.js';
import { OrgsController } from './orgs/orgs.controller.js';
import { ReviewRulesController } from './reviews/review-rules.controller.js';
import { ReviewsController } from './reviews/reviews.controller.js';
import { SkillFinder } from './skills/skill-finder.js';
import { PreviewController } from './skills/preview.controller.js';
import { QuotaController, SkillsController } from './skills/skills.controller.js';
import { Followers } from './subscriptions/followers.js';
import { SubscriptionsController } from './subscriptions/subscriptions.controller.js';
import { UsageController } from './usage/usage.controller.js';
import { UsageTotals } from './usage/usage-totals.js';
import { Deliveries } from './webhooks/deliveries.js';
import { WebhooksController } from './webhooks/webhooks.controller.js';
import { WorkspacesController } from './workspaces/workspaces.controller.js';
import { WebConsole } from './console/console.js';
import { Startup } from './startup.js';

@Module({
  controllers: [
    // History comes first, so that it has a commit by the time that the replica wakes a request for it.
    ...projectionControllers(History, Replica),
    SkillsController,
    PreviewController,
    FilesController,
    ArchiveController,
    OrgsController,
    MembersController,
    GroupsController,
    WorkspacesController,
    KeysController,
    CatalogsController,
    DiscoveryController,
    DlpController,
    VersionsController,
    ReviewsController,
    ReviewRulesController,
    AuditController,
    FeedController,
    SubscriptionsController,
    UsageController,
    WebhooksController,
  ],
  providers: [
    History,
    Replica,
    Writer,
    SkillFinder,
    FileReader,
    Uploads,
    UploadSweeper,
    Archives,
    Discovery,
    DefaultOrg,
    Streams,
    Followers,
    UsageTotals,
    Deliveries,
    ClockWatch,
    WebConsole,
    Startup,
    {
      provide: Capacity,
      inject: [Settings],
      useFactory: ({ orgCapacityMib }: Settings) => new Capacity(orgCapacityMib),
    },
    { provide: WriteLimit, inject: [Settings], useFactory: ({ rateLimit }: Settings) => new WriteLimit(rateLimit > 0) },
    {
      provide: OrgLookup,
      inject: [Replica],
      useFactory: (replica: Replica) => new OrgLookup((id) => replica.fold.org(id).state),
    },
  ],
  exports: [OrgLookup],
})
class RegistryModule {}

export const registry: Service = {
  role: 'registry',
  module: ({ roles }) => ({
    module: RegistryModule,
    // An invocation service on the same port serves the quota route itself.
    controllers: roles.includes('invocation') ? [] : [QuotaController],
  }),
  prepare: (app) => app.get(Startup).prepare(),
  greet: (app, url) => app.get(Startup).greet(url),
};
