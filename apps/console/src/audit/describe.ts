import type { AuditEvent, JsonObject } from '#client';
import { formatSize, pluralize } from '../ui/text.js';
import type { Run } from './runs.js';

type Describe = (field: (name: string) => string, data: JsonObject) => string;

const SENTENCES: Record<string, Describe> = {
  SkillCreated: (f, { forkedFrom }) => `${forkedFrom ? 'forked' : 'created'} /${f('slug')}`,
  SkillPatched: (f, { rollbackTo, changed }) => {
    if (rollbackTo) return `rolled /${f('slug')} back to v${f('rollbackTo')}`;
    if (String(changed) === 'enabled') return `${f('enabled') === 'true' ? 'enabled' : 'disabled'} /${f('slug')}`;
    return `changed the ${f('changed')} of /${f('slug')}`;
  },
  SkillTombstoned: (f) => `deleted /${f('slug')}`,
  SkillRestored: (f) => `restored /${f('slug')}`,
  SkillErased: (f) => `erased versions ${f('versions')} of a skill: ${f('reason')}`,
  FilePartStored: (_, { bytes }) => `uploaded ${formatSize(Number(bytes))} of a file`,
  UploadsDropped: () => 'dropped the files of uploads that were cut short',
  LabelSet: (f) => `pointed /${f('slug')}@${f('label')} at v${f('version')}`,
  LabelRemoved: (f) => `removed the label ${f('label')} from /${f('slug')}`,
  MemberSet: (f) => `gave ${f('userId')} the role ${f('role')}`,
  MemberRemoved: (f) => `removed ${f('userId')} from the org`,
  WorkspaceSet: (f) => `set up the workspace ${f('workspaceId')} as “${f('name')}”`,
  WorkspaceMemberSet: (f) => `made ${f('userId')} ${f('role')} in ${f('workspaceId')}`,
  WorkspaceMemberRemoved: (f) => `removed ${f('userId')} from ${f('workspaceId')}`,
  KeyIssued: (f, { userId }) => `issued a key for ${userId === null ? `the service ${f('name')}` : f('userId')}`,
  KeyRevoked: () => 'revoked a key',
  CatalogCreated: (f, { name }) =>
    `created ${name ? `the catalog “${f('name')}”` : 'a catalog'} for ${f('workspaceId')}`,
  CatalogRemoved: () => 'ended a catalog',
  DlpPolicySet: () => 'changed the masking policy',
  TextUnmasked: (f) => `unmasked text of ${f('sealedFor')}: ${f('reason')}`,
  SubscriptionSet: (f) => `subscribed to ${f('url')}`,
  SubscriptionRemoved: () => 'ended a subscription',
  OrgCreated: (f) => `created the org, on the ${f('tier')} tier`,
  TierChanged: (f) => `moved the org to the ${f('tier')} tier`,
};

export const EVENT_TYPES = Object.keys(SENTENCES);

/** Says what an event's actor did, as in "deleted /tidy". An unknown type shows as its name. */
export const describe = ({ type, data }: AuditEvent): string =>
  SENTENCES[type]?.((name) => [data[name]].flat().join(', '), data) ?? type;

export function describeRun(run: Run): string {
  if (run.length === 1) return describe(run[0]);
  const bytes = run.reduce((sum, { data }) => sum + Number(data.bytes), 0);
  return `uploaded ${formatSize(bytes)} of files, in ${pluralize(run.length, 'part')}`;
}
