import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { CreatedOrg, IssuedKey, NewAdminKey, NewOrg, Org, OrgPatch, Page, PageQuery } from '#api';
import { changeTier, createOrg, FreshKey, issueAdminKey, newKey, requireOrg } from '#domain';
import { pageOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { OperatorContext } from '../access/request-context.js';

@ApiTags('orgs')
@Controller()
export class OrgsController {
  @Route('POST /api/orgs')
  @Writes('operator')
  create(@Authorized() ctx: OperatorContext, @Body() { id, tier = 'community', admin }: NewOrg): Promise<CreatedOrg> {
    const key = new FreshKey(newKey(id));
    return ctx.write(
      id,
      (org) => createOrg(org, tier, admin, key.digest),
      (events, org) => ({ ...requireOrg(org), tier, adminKey: key.issuedBy(events).key }),
    );
  }

  @Route('GET /api/orgs')
  @Reads('operator')
  async list(@Authorized() { replica }: OperatorContext, @Query() query: PageQuery): Promise<Page<Org>> {
    const orgs = (await replica.everyOrg()).flatMap((org) => org.get('org') ?? []);
    return pageOf(orgs, query, ({ id }) => id);
  }

  @Route('PATCH /api/orgs/:id')
  @Writes('operator')
  setTier(@Authorized() ctx: OperatorContext, @Param('id') id: string, @Body() { tier }: OrgPatch): Promise<Org> {
    return ctx.write(
      id,
      (org) => changeTier(org, tier),
      (_, org) => ({ ...requireOrg(org), tier }),
    );
  }

  @Route('POST /api/orgs/:id/admin-keys')
  @Writes('operator')
  adminKey(@Authorized() ctx: OperatorContext, @Param('id') id: string, @Body() body: NewAdminKey): Promise<IssuedKey> {
    const key = new FreshKey(newKey(id));
    return ctx.write(
      id,
      (org) => issueAdminKey(org, body.userId, key.digest),
      (events) => key.issuedBy(events),
    );
  }
}
