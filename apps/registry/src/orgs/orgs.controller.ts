import { Body, Controller, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { CreatedOrg, IssuedKey, Org, Page, type Tier, TIERS } from '#api';
import { changeTier, createOrg, issueAdminKey, requireOrg } from '#domain';
import { Answers, kinds, Optional, pageOf, PageQuery, Required } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { OperatorContext } from '../access/request-context.js';
import { FreshKey, newKey } from '../keys/fresh-key.js';

class NewOrgBody {
  @Required(kinds.slug)
  id!: string;

  @Optional(kinds.choice(TIERS), 'Default: community')
  tier?: Tier;

  @Required(kinds.userId, 'The user id of its first admin')
  admin!: string;
}

class TierBody {
  @Required(kinds.choice(TIERS))
  tier!: Tier;
}

class AdminKeyBody {
  @Required(kinds.userId)
  userId!: string;
}

@ApiTags('orgs')
@Controller('api/orgs')
export class OrgsController {
  @Post()
  @Writes('operator')
  @Answers(201, CreatedOrg, 'Create an org with its first admin')
  create(
    @Authorized() ctx: OperatorContext,
    @Body() { id, tier = 'community', admin }: NewOrgBody,
  ): Promise<CreatedOrg> {
    const key = new FreshKey(newKey(id));
    return ctx.write(
      id,
      (org) => createOrg(org, tier, admin, key.digest),
      (events, org) => ({ ...requireOrg(org), tier, adminKey: key.issuedBy(events).key }),
    );
  }

  @Get()
  @Reads('operator')
  @Answers(200, Page(Org), 'List the orgs')
  async list(@Authorized() { replica }: OperatorContext, @Query() query: PageQuery): Promise<Page<Org>> {
    const orgs = (await replica.everyOrg()).flatMap((org) => org.get('org') ?? []);
    return pageOf(orgs, query, ({ id }) => id);
  }

  @Patch(':id')
  @Writes('operator')
  @Answers(200, Org, "Set an org's tier")
  setTier(@Authorized() ctx: OperatorContext, @Param('id') id: string, @Body() { tier }: TierBody): Promise<Org> {
    return ctx.write(
      id,
      (org) => changeTier(org, tier),
      (_, org) => ({ ...requireOrg(org), tier }),
    );
  }

  @Post(':id/admin-keys')
  @Writes('operator')
  @Answers(201, IssuedKey, 'Make a user an admin and give them a key: the way back in after a lost one')
  adminKey(
    @Authorized() ctx: OperatorContext,
    @Param('id') id: string,
    @Body() body: AdminKeyBody,
  ): Promise<IssuedKey> {
    const key = new FreshKey(newKey(id));
    return ctx.write(
      id,
      (org) => issueAdminKey(org, body.userId, key.digest),
      (events) => key.issuedBy(events),
    );
  }
}
