import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { invalidRequest, type IssuedKey, type Key, type NewKey, type Page, type SearchQuery } from '#api';
import { KeyUses } from '#auth';
import { canManageKey, FreshKey, issueKey, newKey, revokeKey, viewKey } from '#domain';
import { matching, pageOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('keys')
@Controller()
export class KeysController {
  constructor(private readonly uses: KeyUses) {}

  @Route('POST /api/keys')
  @Writes('member')
  create(@Authorized() ctx: MemberContext, @Body() body: NewKey): Promise<IssuedKey> {
    requireOneKind(body);
    const key = new FreshKey(newKey(ctx.org.id));
    return ctx.write(
      (context) => issueKey(context, key.digest, body),
      (events) => key.issuedBy(events),
    );
  }

  @Route('GET /api/keys')
  @Reads('member', { revokes: true })
  async list(@Authorized() { org, caller }: MemberContext, @Query() query: SearchQuery): Promise<Page<Key>> {
    const keys = org.all('keys').filter((key) => canManageKey(caller, key));
    const found = matching(keys, query, ({ id, name, userId }) => [id, name, userId]);
    const { items, next } = pageOf(found, query, ({ createdAt, id }) => createdAt + id);
    const lastUseOf = await this.uses.read();
    return { items: items.map((key) => viewKey(key, lastUseOf(key.id))), next };
  }

  @Route('DELETE /api/keys/:id')
  @Writes('member', { revokes: true })
  revoke(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<void> {
    return ctx.write((context) => revokeKey(context, id));
  }
}

/** A key is either a member's or a service's, and some fields go with only one of the two. */
function requireOneKind({ service, userId, name, guests }: NewKey): void {
  if (!service && guests !== undefined) throw invalidRequest('guests', 'is for a service key only');
  if (!service) return;
  if (userId !== undefined)
    throw invalidRequest('userId', 'is not for a service key, which names a user in each request');
  if (!name) throw invalidRequest('name', 'is required for a service key');
}
