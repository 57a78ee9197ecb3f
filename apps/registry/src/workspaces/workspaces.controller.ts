import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type * as api from '#api';
import {
  removeWorkspaceMember,
  requireWorkspace,
  setPublishing,
  setWorkspace,
  setWorkspaceMember,
  workspacesOf,
} from '#domain';
import { AcceptsHeader, ifExistsOf, pageOf, Route, searchedPageOf } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('workspaces')
@Controller()
export class WorkspacesController {
  @Route('GET /api/workspaces')
  @Reads('member')
  list(@Authorized() { org, caller }: MemberContext, @Query() query: api.PageQuery): api.Page<api.OwnWorkspace> {
    return pageOf(workspacesOf(org, caller), query, ({ id }) => id);
  }

  @Route('PUT /api/workspaces/:ws')
  @Writes('admin')
  @AcceptsHeader('If-Match', 'If-None-Match')
  set(
    @Authorized() ctx: MemberContext,
    @Param('ws') ws: string,
    @Body() body: api.WorkspaceSettings,
  ): Promise<api.Workspace> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      ({ org }) => [...setWorkspace(org, ws, body.name, ifExists), ...setPublishing(org, ws, body.publishes)],
      // A retry is answered with what the request set, though the workspace may have changed since.
      ([event], { org }) => ({
        id: ws,
        name: event?.type === 'WorkspaceSet' ? event.data.name : (org.get('workspaces', ws)?.name ?? ws),
        publishes: body.publishes ?? org.get('workspaces', ws)?.publishes,
      }),
    );
  }

  @Route('GET /api/workspaces/:ws/members')
  @Reads('member')
  members(
    @Authorized() { org, caller }: MemberContext,
    @Param('ws') ws: string,
    @Query() query: api.SearchQuery,
  ): api.Page<api.WorkspaceMember> {
    requireWorkspace(org, caller, ws);
    const members = org.all('workspaceMembers').filter(({ workspaceId }) => workspaceId === ws);
    return searchedPageOf(members, query, ({ userId }) => userId);
  }

  @Route('PUT /api/workspaces/:ws/members/:userId')
  @Writes('member')
  @AcceptsHeader('If-Match', 'If-None-Match')
  setMember(
    @Authorized() ctx: MemberContext,
    @Param('ws') workspaceId: string,
    @Param('userId') userId: string,
    @Body() { role }: api.WorkspaceMemberSettings,
  ): Promise<api.WorkspaceMember> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      (context) => setWorkspaceMember(context, workspaceId, userId, role, ifExists),
      () => ({ workspaceId, userId, role }),
    );
  }

  @Route('DELETE /api/workspaces/:ws/members/:userId')
  @Writes('member')
  removeMember(
    @Authorized() ctx: MemberContext,
    @Param('ws') ws: string,
    @Param('userId') userId: string,
  ): Promise<void> {
    return ctx.write((context) => removeWorkspaceMember(context, ws, userId));
  }
}
