import type * as api from '#api';
import type { Listing } from '../listing.js';
import type {
  ConditionalWriteOptions,
  ListOptions,
  RequestOptions,
  SearchOptions,
  VersionedWriteOptions,
  WriteOptions,
} from '../options.js';
import { Area } from '../transport.js';

export class Members extends Area {
  /** Adds the user to the org, or changes their role. */
  set(userId: string, member: api.MemberSettings, options?: ConditionalWriteOptions): Promise<api.Member> {
    return this.transport.write('PUT /api/members/:userId', { userId, body: member }, options);
  }

  list(options?: SearchOptions): Listing<api.Member> {
    return this.transport.list('GET /api/members', {}, options);
  }

  /** Also ends the user's keys and deletes their personal skills. */
  remove(userId: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/members/:userId', { userId }, options);
  }
}

/** Roles in the org for the groups that logins name. */
export class Groups extends Area {
  set(group: string, settings: api.MemberSettings, options?: ConditionalWriteOptions): Promise<api.Group> {
    return this.transport.write('PUT /api/groups/:group', { group, body: settings }, options);
  }

  list(options?: SearchOptions): Listing<api.Group> {
    return this.transport.list('GET /api/groups', {}, options);
  }

  /** The group's roles in workspaces stay. */
  remove(group: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/groups/:group', { group }, options);
  }
}

export class Workspaces extends Area {
  /** Creates the workspace, or changes the settings that are given. */
  set(id: string, workspace: api.WorkspaceSettings = {}, options?: ConditionalWriteOptions): Promise<api.Workspace> {
    return this.transport.write('PUT /api/workspaces/:ws', { ws: id, body: workspace }, options);
  }

  /** The caller's workspaces: all of them, for an admin. */
  list(options?: ListOptions): Listing<api.OwnWorkspace> {
    return this.transport.list('GET /api/workspaces', {}, options);
  }

  listMembers(id: string, options?: SearchOptions): Listing<api.WorkspaceMember> {
    return this.transport.list('GET /api/workspaces/:ws/members', { ws: id }, options);
  }

  /** Adds a member of the org to the workspace, or changes their role in it. */
  setMember(
    id: string,
    userId: string,
    member: api.WorkspaceMemberSettings,
    options?: ConditionalWriteOptions,
  ): Promise<api.WorkspaceMember> {
    return this.transport.write('PUT /api/workspaces/:ws/members/:userId', { ws: id, userId, body: member }, options);
  }

  removeMember(id: string, userId: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/workspaces/:ws/members/:userId', { ws: id, userId }, options);
  }

  listGroups(id: string, options?: SearchOptions): Listing<api.WorkspaceGroup> {
    return this.transport.list('GET /api/workspaces/:ws/groups', { ws: id }, options);
  }

  /** Gives the role to everyone whose login names the group, which also admits them to the org. */
  setGroup(
    id: string,
    group: string,
    settings: api.WorkspaceMemberSettings,
    options?: ConditionalWriteOptions,
  ): Promise<api.WorkspaceGroup> {
    return this.transport.write('PUT /api/workspaces/:ws/groups/:group', { ws: id, group, body: settings }, options);
  }

  removeGroup(id: string, group: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/workspaces/:ws/groups/:group', { ws: id, group }, options);
  }
}

export class Keys extends Area {
  /** If a retry follows a lost answer, `key` is null: revoke that key and create another. */
  create(key: api.NewKey = {}, options?: WriteOptions): Promise<api.IssuedKey> {
    return this.transport.write('POST /api/keys', { body: key }, options);
  }

  list(options?: SearchOptions): Listing<api.Key> {
    return this.transport.list('GET /api/keys', {}, options);
  }

  revoke(id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/keys/:id', { id }, options);
  }
}

/** What admins do about masking. Anyone can mask a text, with `calls.mask`. */
export class Dlp extends Area {
  policy(options?: RequestOptions): Promise<api.DlpPolicy> {
    return this.transport.read('GET /api/dlp/policy', {}, options);
  }

  /** The policy with its version. Pass that to `setPolicy` as `ifVersion` to detect conflicts. */
  async versionedPolicy(options?: RequestOptions): Promise<{ policy: api.DlpPolicy; version: number }> {
    const { body, version } = await this.transport.readVersioned('GET /api/dlp/policy', {}, options);
    return { policy: body, version };
  }

  /** Replaces the policy whole: a field that is left out takes its default. */
  setPolicy(policy: api.NewDlpPolicy, options?: VersionedWriteOptions): Promise<api.DlpPolicy> {
    return this.transport.write('PUT /api/dlp/policy', { body: policy }, options);
  }

  /** It is recorded in the journal with its reason, and without the text. */
  unmask(request: api.UnmaskRequest, options?: WriteOptions): Promise<api.UnmaskedText> {
    return this.transport.write('POST /api/dlp/unmask', { body: request }, options);
  }
}
