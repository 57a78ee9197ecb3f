import type {
  Catalog,
  DlpPolicy,
  Group,
  Member,
  Org,
  ReviewState,
  SkillContent,
  SkillSource,
  Webhook,
  Workspace,
  WorkspaceGroup,
  WorkspaceMember,
} from '#api';
import type { Placement } from './placement.js';

/**
 * Why an org is not served: its history was tampered with (`broken`), a newer version wrote to it
 * (`unsupported`), or a body is missing (`incomplete`). Only the last can end by itself, when the
 * fold reaches the erasure that explains it.
 */
export interface Halt {
  halt: 'broken' | 'unsupported' | 'incomplete';
  reason: string;
}

export interface KeyRow {
  id: string;
  hash: string;
  name: string;
  /** Null for a service key. */
  userId: string | null;
  readOnly: boolean;
  guests: string[];
  createdBy: string;
  createdAt: string;
  expiresAt?: string;
  /** The members who may have seen this key: whoever issued it, and the issuers of the key that they used. */
  issuers: string[];
}

export type SkillRow = Placement & {
  id: string;
  slug: string;
  version: number;
  origin: 'custom' | 'marketplace';
  enabled: boolean;
  content: SkillContent;
  createdBy: string;
  createdAt: string;
  updatedBy: string;
  updatedAt: string;
  source?: SkillSource;
  syncSource?: string;
  maintainer?: string;
  deprecated?: string;
  /** The earliest version from which only settings, such as `enabled`, have changed. Absent if that is this one. */
  sameContentSince?: number;
  erased?: true;
  /** Fields that a newer version put into the data of this version's event. */
  unknownFields?: string[];
};

export interface LabelRow {
  skillId: string;
  label: string;
  version: number;
  content: SkillContent;
  /** Set on the `live` label that holds a followed skill back. */
  followed?: true;
}

/** A skill's latest review. Its notes and approvals are in history. */
export interface ReviewRow {
  id: string;
  skillId: string;
  version: number;
  state: ReviewState;
  /** The event that requested it. */
  seq: number;
}

export type WebhookRow = Pick<Webhook, 'id' | 'name' | 'types' | 'format' | 'createdBy' | 'createdAt'> & {
  sealedUrl: string;
  sealedSecret: string;
  /** The event that created it. */
  seq: number;
};

export interface SubscriptionRow {
  id: string;
  url: string;
  /** The publisher's org. */
  org: string;
  slugs: string[] | null;
  sealedKey: string;
  createdAt: string;
}

export type CatalogRow = Catalog & { hash: string };

/** Where the journal holds the bytes of a file from `start` up to `end`. */
export interface FilePartRow {
  sha256: string;
  start: number;
  end: number;
  /** The offset of the record, in the org's partition. */
  offset: number;
  /** The hash of the body in that record. */
  body: string;
}

/** One org's current state. The first eight tables hold a single row, under the key `ONLY`. */
export interface Tables {
  org: Org;
  position: { seq: number };
  status: Halt;
  /** The last event that was dated before the one that it follows. */
  timeWentBack: { seq: number; time: string };
  quota: { current: number };
  dlpPolicy: DlpPolicy;
  /** The event that set the policy. */
  dlpPolicySet: { seq: number };
  /** The last event that set any review rule. */
  reviewRuleSet: { seq: number };
  members: Member;
  /** The last removal of each user who was ever removed. */
  removals: { time: string; seq: number };
  workspaces: Workspace;
  workspaceMembers: WorkspaceMember;
  groups: Group;
  workspaceGroups: WorkspaceGroup;
  keys: KeyRow;
  /** By key: who issued a service key. The row outlasts the key, as what it saved does. */
  serviceKeyIssuers: { userId: string };
  /** Live skills only, so that memory does not grow with history. */
  skills: SkillRow;
  labels: LabelRow;
  /** By workspace, and under `ONLY` for the global scope. There is no row where no approval is needed. */
  reviewRules: { approvals: number };
  /** By skill. */
  reviews: ReviewRow;
  /** By skill: for each version that was approved, the strictest rule that it met. The row outlasts a delete. */
  approvals: { byVersion: Record<number, number> };
  /** By the hash of its body: each part of a file that is stored and not erased. */
  fileParts: FilePartRow;
  /** By its hash: each stored file that no version has listed yet. */
  uploads: { sha256: string; time: string };
  catalogs: CatalogRow;
  webhooks: WebhookRow;
  subscriptions: SubscriptionRow;
  /** For each subscription, the last event that changed one of its skills. */
  syncs: { seq: number };
  /** Followed skills that an admin deleted here, and that must not arrive again. */
  dismissals: { skillId: string };
  /** Followed skills that an admin disabled here. A row outlasts its skill, which may return. */
  disabledHere: { skillId: string };
  /** By skill: the last removal of an earlier member who had the same id as its creator. */
  creatorRemovals: { seq: number };
  /** By skill: where a personal skill was last shared. The row outlasts a delete. */
  sharedBefore: Placement;
}

/**
 * Raise this whenever the same journal gives other rows: for a new event type, table or field.
 * Servers then replay instead of using older checkpoints, and the projector sends the model anew.
 */
export const ROWS_VERSION = 5;

export type Table = keyof Tables;

export const ONLY = '';

export const workspaceMemberKey = (workspaceId: string, userId: string): string => `${workspaceId}/${userId}`;
export const workspaceGroupKey = (workspaceId: string, group: string): string => `${workspaceId}/${group}`;
export const labelKey = (skillId: string, label: string): string => `${skillId}@${label}`;
export const dismissalKey = (subscriptionId: string, slug: string): string => `${subscriptionId}/${slug}`;
/** The key has the slug, not the id, so that a publisher cannot enable a skill by recreating it. */
export const followedSlugKey = ({ url, org }: Pick<SkillSource, 'url' | 'org'>, slug: string): string =>
  `${slug} ${org} ${url}`;

/** A change to one row; null deletes it. Values are never mutated, so caches can key on them. */
export type Row<T extends Table = Table> = { [K in T]: { table: K; key: string; value: Tables[K] | null } }[T];

/** A row that holds the text of a skill's version. */
export type TextRow = Row & { value: { content: SkillContent } };

export const hasText = (row: Row): row is TextRow => row.value !== null && 'content' in row.value;

export const row = <T extends Table>(table: T, key: string, value: Tables[T] | null): Row<T> => ({ table, key, value });
