import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Me, Member, MemberSettings, Page, SearchQuery } from '#api';
import { maxKeyExpiry, prepareRemoval, removeMember, setMember, workspacesOf } from '#domain';
import { AcceptsHeader, ifExistsOf, Route, searchedPageOf } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('members')
@Controller()
export class MembersController {
  @Route('GET /api/me')
  @Reads('member')
  me(@Authorized() { org, caller }: MemberContext): Me {
    const { userId, key } = caller;
    const role = caller.role === 'guest' ? 'member' : caller.role;
    return {
      org: org.id,
      userId,
      role,
      readOnly: key.readOnly,
      workspaces: workspacesOf(org, caller),
      isMember: org.get('members', userId) !== undefined,
      keyId: key.login ? null : key.id,
      maxKeyExpiry: maxKeyExpiry(caller, new Date().toISOString()) ?? null,
    };
  }

  @Route('GET /api/members')
  @Reads('admin')
  list(@Authorized() { org }: MemberContext, @Query() query: SearchQuery): Page<Member> {
    return searchedPageOf(org.all('members'), query, ({ userId }) => userId);
  }

  @Route('PUT /api/members/:userId')
  @Writes('admin')
  @AcceptsHeader('If-Match', 'If-None-Match')
  set(
    @Authorized() ctx: MemberContext,
    @Param('userId') userId: string,
    @Body() { role }: MemberSettings,
  ): Promise<Member> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      ({ org }) => setMember(org, userId, role, ifExists),
      () => ({ userId, role }),
    );
  }

  @Route('DELETE /api/members/:userId')
  @Writes('admin', { revokes: true })
  async remove(@Authorized() ctx: MemberContext, @Param('userId') userId: string): Promise<void> {
    // The removal itself is tried first, so that a retry or a reused Idempotency-Key is noticed
    // before any of the member's skills or keys is deleted.
    const remove = () =>
      ctx.write(
        ({ org }) => removeMember(org, userId),
        (events) => events.length > 0,
      );
    while (!(await remove())) await ctx.writePart(({ org }) => prepareRemoval(org, userId));
  }
}
