import { Body, Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { OwnWorkspace, Page, Workspace, WORKSPACE_ROLES, WorkspaceMember, type WorkspaceRole } from '#api';
import { removeWorkspaceMember, requireWorkspace, setWorkspace, setWorkspaceMember, workspacesOf } from '#domain';
import { Answers, AcceptsHeader, ifExistsOf, kinds, Optional, pageOf, PageQuery, Required } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

class WorkspacePath {
  @Required(kinds.slug)
  ws!: string;
}

class WorkspaceBody {
  @Optional(kinds.displayName, 'Default: the name that it has, or else its id')
  name?: string;
}

class WorkspaceMemberBody {
  @Required(kinds.choice(WORKSPACE_ROLES))
  role!: WorkspaceRole;
}

@ApiTags('workspaces')
@Controller('api/workspaces')
export class WorkspacesController {
  @Get()
  @Reads('member')
  @Answers(200, Page(OwnWorkspace), "List the caller's workspaces")
  list(@Authorized() { org, caller }: MemberContext, @Query() query: PageQuery): Page<OwnWorkspace> {
    return pageOf(workspacesOf(org, caller), query, ({ id }) => id);
  }

  @Put(':ws')
  @Writes('admin')
  @AcceptsHeader('If-Match', 'If-None-Match')
  @Answers(200, Workspace, 'Create or rename a workspace')
  set(
    @Authorized() ctx: MemberContext,
    @Param() { ws }: WorkspacePath,
    @Body() body: WorkspaceBody,
  ): Promise<Workspace> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      ({ org }) => setWorkspace(org, ws, body.name, ifExists),
      ([event], { org }) => ({
        id: ws,
        name: event?.type === 'WorkspaceSet' ? event.data.name : (org.get('workspaces', ws)?.name ?? ws),
      }),
    );
  }

  @Get(':ws/members')
  @Reads('member')
  @Answers(200, Page(WorkspaceMember), "List a workspace's members")
  members(
    @Authorized() { org, caller }: MemberContext,
    @Param('ws') ws: string,
    @Query() query: PageQuery,
  ): Page<WorkspaceMember> {
    requireWorkspace(org, caller, ws);
    const members = org.all('workspaceMembers').filter(({ workspaceId }) => workspaceId === ws);
    return pageOf(members, query, ({ userId }) => userId);
  }

  @Put(':ws/members/:userId')
  @Writes('member')
  @AcceptsHeader('If-Match', 'If-None-Match')
  @Answers(200, WorkspaceMember, 'Add a member to a workspace, or change their role; for its owners')
  setMember(
    @Authorized() ctx: MemberContext,
    @Param('ws') workspaceId: string,
    @Param('userId') userId: string,
    @Body() { role }: WorkspaceMemberBody,
  ): Promise<WorkspaceMember> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      (situation) => setWorkspaceMember(situation, workspaceId, userId, role, ifExists),
      () => ({ workspaceId, userId, role }),
    );
  }

  @Delete(':ws/members/:userId')
  @Writes('member')
  @Answers(204, null, 'Take a member out of a workspace; for its owners')
  removeMember(
    @Authorized() ctx: MemberContext,
    @Param('ws') ws: string,
    @Param('userId') userId: string,
  ): Promise<void> {
    return ctx.write((situation) => removeWorkspaceMember(situation, ws, userId));
  }
}
