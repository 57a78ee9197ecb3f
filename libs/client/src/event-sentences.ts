import type { AuditEvent, JsonObject } from '#api';
import { fieldTitle } from './field-titles.js';

/**
 * `data` is the event's data with its `actor`, on top of what `about` says of its subject. `field` gives
 * one field of that as text, with commas between the items of a list.
 */
type Sentence = (field: (name: string) => string, data: JsonObject) => string;

/** Names an event's skill and its place: "/tidy in support", "/tidy (global)", "ana’s /tidy", or "/tidy" for the actor's own. */
const skill: Sentence = (f, { slug, workspaceId, ownerId, actor = ownerId }) => {
  if (slug === undefined) return `the skill ${f('skillId')}`;
  if (workspaceId) return `/${f('slug')} in ${f('workspaceId')}`;
  if (ownerId === null) return `/${f('slug')} (global)`;
  return ownerId === actor ? `/${f('slug')}` : `${f('ownerId')}’s /${f('slug')}`;
};
const version: Sentence = (f, data) => `v${f('version')} of ${skill(f, data)}`;

/** Names a key and its holder: "the key “laptop” of ana". A key with no name is told from others by its id. */
const key: Sentence = (f, { name, userId }) => {
  if (userId === null) return `the key of the service ${f('name') || f('keyId')}`;
  return `the key ${name ? `“${f('name')}”` : f('keyId')}${userId ? ` of ${f('userId')}` : ''}`;
};
const webhook: Sentence = (f, { name }) => `the webhook ${name ? `“${f('name')}”` : f('webhookId')}`;

const LIST = new Intl.ListFormat('en-GB');

function placeOf({ workspaceId, ownerId }: JsonObject): string {
  if (typeof workspaceId === 'string') return workspaceId;
  return typeof ownerId === 'string' ? `the personal skills of ${ownerId}` : 'the global skills';
}

/** These fields have a clause of their own in `patched`. */
const SETTINGS = ['scope', 'maintainer', 'enabled', 'deprecated'];
/** These change along with other fields: an imported SKILL.md, and a followed skill's version at its publisher. */
const SIDE_EFFECTS = ['original', 'source'];

/** Has a clause for each kind of change, as in "changed the template of /tidy in support and disabled it". */
const patched: Sentence = (f, data) => {
  if (data.rollbackTo) return `rolled ${skill(f, data)} back to v${f('rollbackTo')}`;
  const changed = f('changed').split(', ');
  const clauses: string[] = [];
  const it = () => (clauses.length === 0 ? skill(f, data) : 'it');
  const its = (part: string) => (clauses.length === 0 ? `the ${part} of ${it()}` : `its ${part}`);

  if (data.from) clauses.push(`moved /${f('slug')} from ${placeOf(data.from as JsonObject)} to ${placeOf(data)}`);
  const edited = changed.filter((field) => !SETTINGS.includes(field) && !SIDE_EFFECTS.includes(field));
  if (edited.length > 0) clauses.push(`changed ${its(LIST.format(edited.map(fieldTitle)))}`);
  else if (changed.includes('original')) clauses.push(`changed ${its('SKILL.md')}`);
  // A skill that leaves the global ones loses its maintainer, which is no hand-over.
  if (changed.includes('maintainer') && (data.maintainer || !data.from)) {
    clauses.push(`handed ${it()} to ${f('maintainer') || 'the admins'}`);
  }
  if (changed.includes('enabled')) clauses.push(`${data.enabled ? 'enabled' : 'disabled'} ${it()}`);
  if (changed.includes('deprecated')) {
    // The message is a part of the version's text, so without that text its absence says nothing.
    const verb = data.template === undefined ? 'changed' : 'removed';
    clauses.push(data.deprecated ? `deprecated ${it()}: ${f('deprecated')}` : `${verb} ${its('deprecation')}`);
  }
  return LIST.format(clauses) || `updated ${it()}`;
};

const WITHDRAWAL_CAUSES: Record<string, string> = {
  replaced: ', for a newer one',
  moved: ', by moving the skill',
  deleted: ', by deleting the skill',
  subscription: ', to follow its publisher',
};

const SENTENCES: Record<string, Sentence> = {
  SkillCreated: (f, data) => `${data.forkedFrom ? 'forked' : 'created'} ${skill(f, data)}`,
  SkillPatched: patched,
  SkillTombstoned: (f, data) => `deleted ${skill(f, data)}`,
  SkillRestored: (f, data) => `restored ${skill(f, data)}`,
  SkillErased: (f, data) =>
    `erased ${[data.versions].flat().length === 1 ? 'version' : 'versions'} ${f('versions')} of ${skill(f, data)}: ${f('reason')}`,
  FilePartStored: (f, { bytes }) => `uploaded ${f('bytes')} ${bytes === 1 ? 'byte' : 'bytes'} of a file`,
  UploadsDropped: () => 'dropped the files of uploads that were cut short',
  LabelSet: (f, data) => `pointed ${f('label')} at ${version(f, data)}`,
  LabelRemoved: (f, data) => `removed the label ${f('label')} from ${skill(f, data)}`,
  ReviewRuleSet: (f, { workspaceId, approvals }) => {
    const place = workspaceId === null ? 'global skills' : f('workspaceId');
    if (approvals === 0) return `lifted the review rule for ${place}`;
    return `required ${f('approvals')} ${approvals === 1 ? 'approval' : 'approvals'} for ${place}`;
  },
  ReviewRequested: (f, data) => `asked for a review of ${version(f, data)}`,
  ReviewApproved: (f, data) =>
    `approved ${version(f, data)}, as ${[data.approvers].flat().length} of ${f('approvalsNeeded')} needed`,
  ReviewRejected: (f, data) => `rejected ${version(f, data)}`,
  ReviewWithdrawn: (f, data) => `withdrew the review of ${version(f, data)}${WITHDRAWAL_CAUSES[f('cause')] ?? ''}`,
  MemberSet: (f) => `gave ${f('userId')} the role ${f('role')}`,
  AuditorSet: (f) => `gave ${f('userId')} the role auditor`,
  MemberRemoved: (f) => `removed ${f('userId')} from the org`,
  WorkspaceSet: (f) => `set up the workspace ${f('workspaceId')} as “${f('name')}”`,
  WorkspacePublishingSet: (f, { publishes }) =>
    publishes
      ? `let ${f('workspaceId')} publish global skills`
      : `stopped ${f('workspaceId')} publishing global skills`,
  WorkspaceMemberSet: (f) => `made ${f('userId')} ${f('role')} in ${f('workspaceId')}`,
  WorkspaceMemberRemoved: (f) => `removed ${f('userId')} from ${f('workspaceId')}`,
  GroupSet: (f) => `gave the group ${f('group')} the role ${f('role')}`,
  GroupRemoved: (f) => `ended the role of the group ${f('group')} in the org`,
  WorkspaceGroupSet: (f) => `made the group ${f('group')} ${f('role')} in ${f('workspaceId')}`,
  WorkspaceGroupRemoved: (f) => `removed the group ${f('group')} from ${f('workspaceId')}`,
  KeyIssued: (f, { userId, name }) => {
    if (userId === null) return `issued a key for the service ${f('name') || f('keyId')}`;
    return `issued ${name ? `the key “${f('name')}”` : 'a key'} for ${f('userId')}`;
  },
  KeyExpirySet: (f, data) => `made ${key(f, data)} expire at ${f('expiresAt').replace(/T(\d\d:\d\d).*Z/, ' $1 UTC')}`,
  KeyRevoked: (f, data) => `revoked ${key(f, data)}`,
  CatalogCreated: (f, { name }) =>
    `created ${name ? `the catalog “${f('name')}”` : 'a catalog'} for ${f('workspaceId')}`,
  CatalogRemoved: (f, { name, workspaceId }) =>
    `ended the catalog ${name ? `“${f('name')}”` : f('catalogId')}${workspaceId ? ` of ${f('workspaceId')}` : ''}`,
  WebhookCreated: (f, data) => `created ${webhook(f, data)}`,
  WebhookRemoved: (f, data) => `deleted ${webhook(f, data)}`,
  DlpPolicySet: () => 'changed the masking policy',
  TextUnmasked: (f) => `unmasked text of ${f('sealedFor')}: ${f('reason')}`,
  SubscriptionSet: (f) => `subscribed to ${f('url')}`,
  SubscriptionRemoved: (f, { url }) => `ended the subscription ${url ? `to ${f('url')}` : f('subscriptionId')}`,
  OrgCreated: (f) => `created the org, on the ${f('tier')} tier`,
  TierChanged: (f) => `moved the org to the ${f('tier')} tier`,
};

/** The types of event that this version knows. */
export const EVENT_TYPES = Object.keys(SENTENCES);

/**
 * Says what an event's actor did, as in "deleted /tidy in support". An unknown type shows as its name. The result holds
 * users' text, so escape it for wherever it is shown.
 */
export function describeEvent(event: Pick<AuditEvent, 'type' | 'data' | 'about'> & { actor?: string }): string {
  const data: JsonObject = { ...event.about, ...event.data, actor: event.actor };
  return SENTENCES[event.type]?.((name) => [data[name]].flat().join(', '), data) ?? event.type;
}
