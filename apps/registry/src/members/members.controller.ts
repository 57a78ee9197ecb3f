import { Body, Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Me, Member, ORG_ROLES, type OrgRole, Page } from '#api';
import { prepareRemoval, removeMember, setMember, workspacesOf } from '#domain';
import { Answers, AcceptsHeader, ifExistsOf, kinds, pageOf, PageQuery, Required } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

class MemberPath {
  @Required(kinds.userId)
  userId!: string;
}

class MemberBody {
  @Required(kinds.choice(ORG_ROLES))
  role!: OrgRole;
}

@ApiTags('members')
@Controller('api')
export class MembersController {
  @Get('me')
  @Reads('member')
  @Answers(200, Me, 'Who the key belongs to')
  me(@Authorized() { org, caller }: MemberContext): Me {
    const { userId, key } = caller;
    const role = caller.role === 'admin' ? 'admin' : 'member';
    return { org: org.id, userId, role, readOnly: key.readOnly, workspaces: workspacesOf(org, caller) };
  }

  @Get('members')
  @Reads('admin')
  @Answers(200, Page(Member), "List the org's members")
  list(@Authorized() { org }: MemberContext, @Query() query: PageQuery): Page<Member> {
    return pageOf(org.all('members'), query, ({ userId }) => userId);
  }

  @Put('members/:userId')
  @Writes('admin')
  @AcceptsHeader('If-Match', 'If-None-Match')
  @Answers(200, Member, 'Add a member, or change their role')
  set(
    @Authorized() ctx: MemberContext,
    @Param() { userId }: MemberPath,
    @Body() { role }: MemberBody,
  ): Promise<Member> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      ({ org }) => setMember(org, userId, role, ifExists),
      () => ({ userId, role }),
    );
  }

  @Delete('members/:userId')
  @Writes('admin', { revokes: true })
  @Answers(204, null, 'Remove a member, with their keys and personal skills')
  async remove(@Authorized() ctx: MemberContext, @Param('userId') userId: string): Promise<void> {
    // The removal itself is tried first, so that a retry or a misused Idempotency-Key is found before anything ends.
    const remove = () =>
      ctx.write(
        ({ org }) => removeMember(org, userId),
        (events) => events.length > 0,
      );
    while (!(await remove())) await ctx.writePart(({ org }) => prepareRemoval(org, userId));
  }
}
