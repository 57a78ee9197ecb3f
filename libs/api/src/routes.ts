import { type Static, type TObject, type TSchema, Type } from '@sinclair/typebox';
import * as call from './call.js';
import * as catalog from './catalog.js';
import * as dlp from './dlp.js';
import {
  Count,
  GroupName,
  JsonObject,
  Label,
  OrderedQuery,
  Page,
  PageQuery,
  SearchQuery,
  Slug,
  UserId,
} from './fields.js';
import { Folder, VersionQuery } from './file.js';
import * as history from './history.js';
import { LoginProviders } from './login.js';
import * as org from './org.js';
import * as review from './review.js';
import * as skill from './skill.js';
import { NewSubscription, PublisherFilter, Subscription } from './subscription.js';
import { ToolPage, ToolsQuery } from './tool.js';
import { Usage } from './usage.js';
import * as webhook from './webhook.js';

export interface RouteDefinition {
  summary: string;
  /** The parameters in the path that have a rule. The others take any text. */
  params?: Record<string, TSchema>;
  query?: TObject;
  body?: TSchema;
  /** The request may also be a multipart form, with the body and the bytes of files as its parts. */
  takesFiles?: true;
  /** The JSON of a success. */
  answer?: TSchema;
  /** The media type of an answer that is not JSON, which a route may have beside `answer`. */
  produces?: string;
  /** Default: 200, or 204 if there is no answer. */
  status?: 201;
}

const EVENT_STREAM = 'text/event-stream';
const listing = <T extends TSchema>(item: T, summary: string) => ({ summary, query: PageQuery, answer: Page(item) });
const searchable = <T extends TSchema>(item: T, summary: string) => ({ ...listing(item, summary), query: SearchQuery });

/**
 * The API's routes. A controller's `@Route` takes its validation and its OpenAPI entry from here,
 * and the compiler holds both the controller's answer and the client's request to it.
 */
export const ROUTES = {
  'POST /api/skills': {
    summary: 'Create a skill; to send files too, use a multipart form with this JSON as its part `skill`',
    body: skill.NewSkill,
    takesFiles: true,
    status: 201,
    answer: skill.SavedSkill,
  },
  'GET /api/skills': {
    ...listing(skill.Skill, 'List the skills that the caller can see, by slug'),
    query: skill.SkillQuery,
  },
  'GET /api/skills/:id': { summary: 'Read a skill', answer: skill.Skill },
  'PATCH /api/skills/:id': {
    summary: 'Change a skill; each field given replaces that field whole. Files are sent as for a new skill',
    body: skill.SkillPatch,
    takesFiles: true,
    answer: skill.SavedSkill,
  },
  'DELETE /api/skills/:id': { summary: 'Delete a skill; its history stays and its slug is free' },
  'POST /api/skills/:id/fork': {
    summary: 'Make an editable copy of a marketplace skill, or of a deleted one',
    body: skill.Fork,
    status: 201,
    answer: skill.SavedSkill,
  },
  'POST /api/skills/:id/test': {
    summary: 'Compile a skill with these parameters, masking nothing',
    body: call.TestRequest,
    answer: call.Preview,
  },
  'GET /api/skills/:id/usage': { summary: 'How often a skill was called', answer: Usage },
  'POST /api/preview': {
    summary: 'Check and compile an unsaved skill, masking nothing',
    body: call.PreviewRequest,
    answer: call.Preview,
  },
  'GET /api/quota': { summary: "The org's use of its skill quota", answer: org.Quota },

  'GET /api/skills/:id/files': {
    summary: 'List what an install of a version writes',
    query: VersionQuery,
    answer: Folder,
  },
  'GET /api/skills/:id/files/*path': {
    summary: "Download one of a version's files, or its SKILL.md",
    query: VersionQuery,
    produces: 'application/octet-stream',
  },
  'GET /api/skills/:id/archive': {
    summary: "Download a version's folder as a .tar.gz",
    query: VersionQuery,
    produces: 'application/gzip',
  },

  'GET /api/skills/:id/versions': { ...listing(history.SkillVersion, "List a skill's versions"), query: OrderedQuery },
  'GET /api/skills/:id/versions/:n': {
    summary: 'Read one version',
    params: { n: Count },
    answer: history.SkillVersion,
  },
  'GET /api/skills/:id/diff': { summary: 'Compare two versions', query: history.DiffQuery, answer: history.SkillDiff },
  'POST /api/skills/:id/rollback': {
    summary: "Make a new version with an old one's content, and move `live` to it",
    query: history.LabelsQuery,
    body: history.Rollback,
    answer: skill.SavedSkill,
  },
  'POST /api/skills/:id/restore': {
    summary: 'Undo a delete, if the slug is free and the quota allows',
    answer: skill.SavedSkill,
  },
  'POST /api/skills/:id/erase': {
    summary: 'Remove the text of these versions from every answer, export and backup',
    body: history.Erasure,
  },
  'PUT /api/skills/:id/labels/:label': {
    summary: 'Point a label at a version; while `live` exists, a bare /slug calls that version',
    params: { label: Label },
    query: history.LabelsQuery,
    body: history.LabelTarget,
    answer: skill.Skill,
  },
  'DELETE /api/skills/:id/labels/:label': {
    summary: 'Remove a label',
    params: { label: Label },
    query: history.LabelsQuery,
  },

  'GET /api/review-rules': listing(review.ReviewRule, "List the global rule, and those of the caller's workspaces"),
  'GET /api/review-rules/global': { summary: 'Read the rule for global skills', answer: review.ReviewRule },
  'PUT /api/review-rules/global': {
    summary: 'Set how many approvals a change to a global or followed skill needs',
    body: review.ReviewRuleSettings,
    answer: review.ReviewRule,
  },
  'GET /api/review-rules/workspaces/:ws': { summary: "Read a workspace's rule", answer: review.ReviewRule },
  'PUT /api/review-rules/workspaces/:ws': {
    summary: "Set how many approvals a change to a workspace's skills needs, and to those that it maintains",
    body: review.ReviewRuleSettings,
    answer: review.ReviewRule,
  },
  'POST /api/skills/:id/reviews': {
    summary: "Ask for a version to be approved; this replaces the skill's open review",
    body: review.NewReview,
    status: 201,
    answer: review.Review,
  },
  'GET /api/reviews': {
    ...listing(review.Review, 'List the reviews of the skills that the caller can edit, newest first'),
    query: review.ReviewQuery,
  },
  'GET /api/reviews/:id': { summary: 'Read a review', answer: review.Review },
  'POST /api/reviews/:id/approve': {
    summary: 'Approve; the last approval that is needed moves `live` to the version',
    body: review.ReviewNote,
    answer: review.Review,
  },
  'POST /api/reviews/:id/reject': {
    summary: 'Reject, which ends the review',
    body: review.ReviewNote,
    answer: review.Review,
  },
  'POST /api/reviews/:id/withdraw': {
    summary: 'End a review that the caller asked for',
    body: review.ReviewNote,
    answer: review.Review,
  },

  'GET /api/events': {
    ...listing(history.AuditEvent, "List the org's events; with Accept: text/event-stream, stream them live"),
    query: history.EventQuery,
    produces: EVENT_STREAM,
  },
  'GET /api/feed': {
    summary: 'Changes to the skills that the caller can see; also as a stream',
    query: history.FeedQuery,
    answer: Type.Union([history.Feed, history.PublishedFeed]),
    produces: EVENT_STREAM,
  },
  'GET /api/audit/head': {
    summary: "The org's latest commit. Kept elsewhere, its hash proves all history up to it",
    answer: history.AuditHead,
  },
  'GET /api/audit/export': {
    summary: "The org's accepted records, byte for byte, without erased lines",
    produces: 'application/jsonl',
  },

  'POST /api/workspaces/:ws/invoke': {
    summary: 'Mask a chat message and, if it calls a skill, compile and wrap the prompt',
    body: call.InvokeRequest,
    answer: call.Invocation,
  },
  'POST /api/workspaces/:ws/stages': {
    summary: 'Show what the chat gateway would send an LLM for a conversation. It counts as no call',
    body: call.StagesRequest,
    answer: call.Stages,
  },
  'GET /api/workspaces/:ws/palette': {
    ...listing(call.PaletteItem, 'List what the caller can call here; all of it, unless a limit is given'),
    query: call.PaletteQuery,
  },
  'GET /api/workspaces/:ws/tools': {
    summary: 'What the caller can call here, as tool definitions; all of it, unless a limit is given',
    query: ToolsQuery,
    answer: ToolPage,
  },
  'POST /api/workspaces/:ws/mcp': {
    summary: "MCP over Streamable HTTP: the caller's skills as prompts, resources and tools",
    query: call.McpQuery,
    body: Type.Union([JsonObject, Type.Array(JsonObject, { maxItems: call.MAX_MCP_BATCH })]),
    answer: Type.Union([JsonObject, Type.Array(JsonObject)]),
    produces: EVENT_STREAM,
  },
  'GET /api/workspaces/:ws/mcp': {
    summary: "Notifications that the caller's skills changed, for MCP before 2026-07-28",
    query: Type.Object({ after: Type.Optional(Type.String({ description: 'Stands in for a first Last-Event-ID' })) }),
    produces: EVENT_STREAM,
  },

  'POST /api/dlp/mask': {
    summary: "Mask any text under the org's policy",
    body: dlp.MaskRequest,
    answer: dlp.MaskedText,
  },
  'GET /api/dlp/policy': { summary: "Read the org's masking policy", answer: dlp.DlpPolicy },
  'PUT /api/dlp/policy': {
    summary: 'Replace the policy whole; a field that is left out takes its default',
    body: dlp.NewDlpPolicy,
    answer: dlp.DlpPolicy,
  },
  'POST /api/dlp/unmask': {
    summary: 'Put the originals back into a text; it is answered only once it has been recorded',
    body: dlp.UnmaskRequest,
    answer: dlp.UnmaskedText,
  },

  'GET /api/login-providers': { summary: 'Where to get a token; this needs no key', answer: LoginProviders },
  'GET /api/me': { summary: 'Who the key belongs to', answer: org.Me },
  'GET /api/members': searchable(org.Member, "List the org's members"),
  'PUT /api/members/:userId': {
    summary: 'Add a member, or change their role',
    params: { userId: UserId },
    body: org.MemberSettings,
    answer: org.Member,
  },
  'DELETE /api/members/:userId': { summary: 'Remove a member, with their keys and personal skills' },

  'GET /api/groups': searchable(org.Group, 'List the groups that have a role in the org'),
  'PUT /api/groups/:group': {
    summary: 'Give a role in the org to everyone whose token names this group',
    params: { group: GroupName },
    body: org.MemberSettings,
    answer: org.Group,
  },
  'DELETE /api/groups/:group': { summary: "End a group's role in the org; its roles in workspaces stay" },

  'GET /api/workspaces': listing(org.OwnWorkspace, "List the caller's workspaces"),
  'PUT /api/workspaces/:ws': {
    summary: 'Create or rename a workspace, or say whether it publishes',
    params: { ws: Slug },
    body: org.WorkspaceSettings,
    answer: org.Workspace,
  },
  'GET /api/workspaces/:ws/members': searchable(org.WorkspaceMember, "List a workspace's members"),
  'PUT /api/workspaces/:ws/members/:userId': {
    summary: 'Add a member to a workspace, or change their role; for its owners',
    body: org.WorkspaceMemberSettings,
    answer: org.WorkspaceMember,
  },
  'DELETE /api/workspaces/:ws/members/:userId': { summary: 'Take a member out of a workspace; for its owners' },
  'GET /api/workspaces/:ws/groups': searchable(org.WorkspaceGroup, 'List the groups that have a role in a workspace'),
  'PUT /api/workspaces/:ws/groups/:group': {
    summary: 'Give a role in a workspace to everyone whose token names this group; for its owners',
    params: { group: GroupName },
    body: org.WorkspaceMemberSettings,
    answer: org.WorkspaceGroup,
  },
  'DELETE /api/workspaces/:ws/groups/:group': { summary: "End a group's role in a workspace; for its owners" },

  'POST /api/keys': { summary: 'Make a key; it is shown once', body: org.NewKey, status: 201, answer: org.IssuedKey },
  'GET /api/keys': searchable(org.Key, "List the caller's keys, or all of them for an admin"),
  'DELETE /api/keys/:id': { summary: 'Revoke a key' },

  'POST /api/catalogs': {
    summary: "Make an address that serves a workspace's skills without a key; it is shown once",
    body: catalog.NewCatalog,
    status: 201,
    answer: catalog.CreatedCatalog,
  },
  'GET /api/catalogs': listing(catalog.Catalog, "List the org's catalogs"),
  'DELETE /api/catalogs/:id': { summary: 'End a catalog' },

  'POST /api/webhooks': {
    summary: "Have the org's events sent to a URL; the secret that signs them is shown once",
    body: webhook.NewWebhook,
    status: 201,
    answer: webhook.CreatedWebhook,
  },
  'GET /api/webhooks': listing(webhook.Webhook, "List the org's webhooks with their status"),
  'GET /api/webhooks/:id': { summary: "Read a webhook's status", answer: webhook.Webhook },
  'POST /api/webhooks/:id/test': { summary: 'Send a test delivery', answer: webhook.WebhookTest },
  'DELETE /api/webhooks/:id': { summary: 'Delete a webhook' },

  'POST /api/orgs': {
    summary: 'Create an org with its first admin',
    body: org.NewOrg,
    status: 201,
    answer: org.CreatedOrg,
  },
  'GET /api/orgs': listing(org.Org, 'List the orgs'),
  'PATCH /api/orgs/:id': { summary: "Set an org's tier", body: org.OrgPatch, answer: org.Org },
  'POST /api/orgs/:id/admin-keys': {
    summary: 'Make a user an admin and give them a key: the way back in after a lost one',
    body: org.NewAdminKey,
    status: 201,
    answer: org.IssuedKey,
  },

  'POST /api/orgs/:id/subscriptions': {
    summary: "Follow another registry's global skills; again, to replace the key or the slugs",
    body: NewSubscription,
    status: 201,
    answer: Subscription,
  },
  'GET /api/orgs/:id/subscriptions': listing(Subscription, "List an org's subscriptions with their status"),
  'GET /api/subscriptions': listing(Subscription, "The same list, for the org's admins"),
  'DELETE /api/orgs/:id/subscriptions/:subscriptionId': { summary: 'End a subscription, and delete its skills' },
  'DELETE /api/orgs/:id/subscriptions': {
    summary: "End all of an org's subscriptions, or those to one URL, and delete their skills",
    query: PublisherFilter,
  },
} satisfies Record<string, RouteDefinition>;

export type RouteName = keyof typeof ROUTES;

/** The type of one part of a route, or undefined if the route has no such part. */
export type PartOf<Name extends RouteName, Part extends 'query' | 'body' | 'answer'> =
  (typeof ROUTES)[Name] extends Record<Part, infer Schema extends TSchema> ? Static<Schema> : undefined;
