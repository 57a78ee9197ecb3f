import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { IssuedKey, Key, type NewKey, Page, refusalOf } from '#api';
import { canManageKey, issueKey, revokeKey, viewKey } from '#domain';
import { Answers, kinds, Optional, pageOf, PageQuery } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';
import { FreshKey, newKey } from './fresh-key.js';

const MAX_GUEST_WORKSPACES = 100;

class NewKeyBody {
  @Optional(kinds.userId, 'Whose key it is. Default: the caller')
  userId?: string;

  @Optional(kinds.displayName, 'Required for a service key')
  name?: string;

  @Optional(kinds.flag, 'A read-only key reads and calls')
  readOnly?: boolean;

  @Optional(kinds.flag, 'A key for a chat back end, which acts for the user in On-Behalf-Of')
  service?: boolean;

  @Optional(kinds.slugs(MAX_GUEST_WORKSPACES), 'For a service key: workspaces where non-members can call skills')
  guests?: string[];
}

@ApiTags('keys')
@Controller('api/keys')
export class KeysController {
  @Post()
  @Writes('member')
  @Answers(201, IssuedKey, 'Make a key; it is shown once')
  create(@Authorized() ctx: MemberContext, @Body() body: NewKeyBody): Promise<IssuedKey> {
    const asked = keyAskedFor(body);
    const key = new FreshKey(newKey(ctx.org.id));
    return ctx.write(
      (situation) => issueKey(situation, key.digest, asked),
      (events) => key.issuedBy(events),
    );
  }

  @Get()
  @Reads('member', { revokes: true })
  @Answers(200, Page(Key), "List the caller's keys, or all of them for an admin")
  list(@Authorized() { org, caller }: MemberContext, @Query() query: PageQuery): Page<Key> {
    const keys = org.all('keys').filter((key) => canManageKey(caller, key));
    return pageOf(keys.map(viewKey), query, ({ createdAt, id }) => createdAt + id);
  }

  @Delete(':id')
  @Writes('member', { revokes: true })
  @Answers(204, null, 'Revoke a key')
  revoke(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<void> {
    return ctx.write((situation) => revokeKey(situation, id));
  }
}

function keyAskedFor({ service, userId, name, readOnly, guests }: NewKeyBody): NewKey {
  const refuse = (path: string, message: string) => refusalOf('invalid_request', [{ path, message }]);
  if (!service) {
    if (guests !== undefined) throw refuse('guests', 'is for a service key only');
    return { userId, name, readOnly };
  }
  if (userId !== undefined) throw refuse('userId', 'is not for a service key, which names a user in each request');
  if (!name) throw refuse('name', 'is required for a service key');
  return { service, name, readOnly, guests };
}
