import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type * as api from '#api';
import { removeGroup, removeWorkspaceGroup, requireWorkspace, setGroup, setWorkspaceGroup } from '#domain';
import { AcceptsHeader, ifExistsOf, Route, searchedPageOf } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('groups')
@Controller()
export class GroupsController {
  @Route('GET /api/groups')
  @Reads('admin')
  list(@Authorized() { org }: MemberContext, @Query() query: api.SearchQuery): api.Page<api.Group> {
    return searchedPageOf(org.all('groups'), query, ({ group }) => group);
  }

  @Route('PUT /api/groups/:group')
  @Writes('admin')
  @AcceptsHeader('If-Match', 'If-None-Match')
  set(
    @Authorized() ctx: MemberContext,
    @Param('group') group: string,
    @Body() { role }: api.MemberSettings,
  ): Promise<api.Group> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      ({ org }) => setGroup(org, group, role, ifExists),
      () => ({ group, role }),
    );
  }

  @Route('DELETE /api/groups/:group')
  @Writes('admin', { revokes: true })
  remove(@Authorized() ctx: MemberContext, @Param('group') group: string): Promise<void> {
    return ctx.write(({ org }) => removeGroup(org, group));
  }

  @Route('GET /api/workspaces/:ws/groups')
  @Reads('member')
  listIn(
    @Authorized() { org, caller }: MemberContext,
    @Param('ws') ws: string,
    @Query() query: api.SearchQuery,
  ): api.Page<api.WorkspaceGroup> {
    requireWorkspace(org, caller, ws);
    const groups = org.all('workspaceGroups').filter(({ workspaceId }) => workspaceId === ws);
    return searchedPageOf(groups, query, ({ group }) => group);
  }

  @Route('PUT /api/workspaces/:ws/groups/:group')
  @Writes('member')
  @AcceptsHeader('If-Match', 'If-None-Match')
  setIn(
    @Authorized() ctx: MemberContext,
    @Param('ws') workspaceId: string,
    @Param('group') group: string,
    @Body() { role }: api.WorkspaceMemberSettings,
  ): Promise<api.WorkspaceGroup> {
    const ifExists = ifExistsOf(ctx.exchange.request);
    return ctx.write(
      (context) => setWorkspaceGroup(context, workspaceId, group, role, ifExists),
      () => ({ workspaceId, group, role }),
    );
  }

  @Route('DELETE /api/workspaces/:ws/groups/:group')
  @Writes('member')
  removeFrom(@Authorized() ctx: MemberContext, @Param('ws') ws: string, @Param('group') group: string): Promise<void> {
    return ctx.write((context) => removeWorkspaceGroup(context, ws, group));
  }
}
