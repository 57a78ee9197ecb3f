import type {
  DlpPolicy,
  IssuedKey,
  Key,
  Member,
  MemberSettings,
  NewDlpPolicy,
  NewKey,
  OwnWorkspace,
  UnmaskedText,
  UnmaskRequest,
  Workspace,
  WorkspaceMember,
  WorkspaceMemberSettings,
  WorkspaceSettings,
} from '#api';
import type { Listing } from '../listing.js';
import type {
  ConditionalWriteOptions,
  ListOptions,
  RequestOptions,
  VersionedWriteOptions,
  WriteOptions,
} from '../options.js';
import { Area } from '../transport.js';

export class Members extends Area {
  /** Adds the user to the org, or changes their role. */
  set(userId: string, member: MemberSettings, options?: ConditionalWriteOptions): Promise<Member> {
    return this.transport.write('PUT /api/members/:userId', { userId, body: member }, options);
  }

  list(options?: ListOptions): Listing<Member> {
    return this.transport.list('GET /api/members', {}, options);
  }

  /** Also ends the user's keys and deletes their personal skills. */
  remove(userId: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/members/:userId', { userId }, options);
  }
}

export class Workspaces extends Area {
  /** Creates the workspace, or renames it. */
  set(id: string, workspace: WorkspaceSettings = {}, options?: ConditionalWriteOptions): Promise<Workspace> {
    return this.transport.write('PUT /api/workspaces/:ws', { ws: id, body: workspace }, options);
  }

  /** The caller's workspaces: all of them, for an admin. */
  list(options?: ListOptions): Listing<OwnWorkspace> {
    return this.transport.list('GET /api/workspaces', {}, options);
  }

  listMembers(id: string, options?: ListOptions): Listing<WorkspaceMember> {
    return this.transport.list('GET /api/workspaces/:ws/members', { ws: id }, options);
  }

  /** Adds a member of the org to the workspace, or changes their role in it. */
  setMember(
    id: string,
    userId: string,
    member: WorkspaceMemberSettings,
    options?: ConditionalWriteOptions,
  ): Promise<WorkspaceMember> {
    return this.transport.write('PUT /api/workspaces/:ws/members/:userId', { ws: id, userId, body: member }, options);
  }

  removeMember(id: string, userId: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/workspaces/:ws/members/:userId', { ws: id, userId }, options);
  }
}

export class Keys extends Area {
  /**
   * `key` is null if the first answer was lost and a retry got this one: revoke that key and create
   * another.
   */
  create(key: NewKey = {}, options?: WriteOptions): Promise<IssuedKey> {
    return this.transport.write('POST /api/keys', { body: key }, options);
  }

  list(options?: ListOptions): Listing<Key> {
    return this.transport.list('GET /api/keys', {}, options);
  }

  revoke(id: string, options?: WriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/keys/:id', { id }, options);
  }
}

/** What admins do about masking. Anyone can mask a text, with `calls.mask`. */
export class Dlp extends Area {
  policy(options?: RequestOptions): Promise<DlpPolicy> {
    return this.transport.read('GET /api/dlp/policy', {}, options);
  }

  /** The policy with its version. Pass that to `setPolicy` as `ifVersion` to detect conflicts. */
  async versionedPolicy(options?: RequestOptions): Promise<{ policy: DlpPolicy; version: number }> {
    const { body, version } = await this.transport.readVersioned('GET /api/dlp/policy', {}, options);
    return { policy: body, version };
  }

  /** Replaces the policy whole: a field that is left out takes its default. */
  setPolicy(policy: NewDlpPolicy, options?: VersionedWriteOptions): Promise<DlpPolicy> {
    return this.transport.write('PUT /api/dlp/policy', { body: policy }, options);
  }

  /** It is recorded in the journal with its reason, and without the text. */
  unmask(request: UnmaskRequest, options?: WriteOptions): Promise<UnmaskedText> {
    return this.transport.write('POST /api/dlp/unmask', { body: request }, options);
  }
}
