// The events that the journal stores. A journal is never rewritten, so a released schema is
// frozen: it may gain an optional field that older readers can ignore, and any other change needs
// a new type. That is why nothing here is built from the API's shapes, which are free to change.
import { type Static, type TObject, type TSchema, Type } from '@sinclair/typebox';

const id = Type.String();
const none = Type.Null();
const version = Type.Integer({ minimum: 1 });
const anyObject = Type.Unsafe<Record<string, unknown>>(Type.Object({}, { additionalProperties: true }));
const nullable = <T extends TSchema>(schema: T) => Type.Union([schema, none]);
const oneOf = <T extends string>(...values: T[]) => Type.Union(values.map((value) => Type.Literal(value)));

const tier = oneOf('community', 'enterprise');
const maskingAction = oneOf('mask', 'block', 'allow');

const placement = Type.Union([
  Type.Object({ ownerId: id, workspaceId: none }),
  Type.Object({ ownerId: none, workspaceId: id }),
  Type.Object({ ownerId: none, workspaceId: none }),
]);
const placed = <T extends TSchema>(fields: T) => Type.Intersect([fields, placement]);

const skillIdentity = { skillId: id, slug: id, version, origin: oneOf('custom', 'marketplace') };
const source = Type.Object({
  subscriptionId: id,
  url: Type.String(),
  org: id,
  skillId: Type.String({ description: "The publisher's id of it" }),
  version: Type.Integer({ description: "The publisher's version" }),
  enabled: Type.Boolean({ description: 'Whether the publisher has it enabled' }),
  disabledHere: Type.Boolean(),
});
const wholeSkill = {
  ...skillIdentity,
  enabled: Type.Boolean(),
  createdBy: id,
  createdAt: Type.String({ description: 'ISO 8601, in UTC' }),
  source: Type.Optional(source),
  syncSource: Type.Optional(id),
  maintainer: Type.Optional(Type.String({ description: 'The workspace whose editors can edit this global skill' })),
};
const labelled = placed(Type.Object({ ...skillIdentity, label: id }));

/** In a review's events, `version` is the one under review. */
const reviewed = { ...skillIdentity, reviewId: id, maintainer: Type.Optional(id) };
const ReviewText = Type.Object({ note: Type.Optional(Type.String()) });

const erases = Type.Array(Type.String(), { description: 'The hashes of the body lines that may be dropped' });
const bytes = Type.Integer({ minimum: 0 });
const file = Type.Object({ path: Type.String(), size: bytes, sha256: Type.String(), executable: Type.Boolean() });

/**
 * The body of an event that carries a version. Every field but `note` and `deprecated` is the skill's
 * content, which an older reader copies to the next version even if it does not know the field.
 */
export const VersionText = Type.Object({
  name: Type.String(),
  description: Type.String(),
  template: Type.String(),
  inputSchema: anyObject,
  defaultParams: anyObject,
  strict: Type.Boolean(),
  note: Type.Optional(Type.String()),
  tags: Type.Optional(Type.Array(Type.String())),
  frontMatter: Type.Optional(anyObject),
  files: Type.Optional(Type.Array(file)),
  original: Type.Optional(nullable(file)),
  deprecated: Type.Optional(Type.String({ description: 'The message that callers get as a warning' })),
});
export type VersionText = Static<typeof VersionText>;

/** The data that says which skill an event is about, and where that skill lives. */
export type SkillIdentity = Static<TObject<typeof skillIdentity>> & Static<typeof placement>;

export interface EventDefinition {
  data: TSchema;
  /** The schema of the event's body line, which holds what an author wrote and can be erased. */
  text?: TSchema;
  /**
   * Who finds the event in the feed. By default nobody does, and only admins can read it.
   * - `place`: whoever can see the place where the skill lived when the event happened.
   * - `skill`: whoever can read the skill today. They get only the `shownFields` of the data.
   */
  seenBy?: 'place' | 'skill';
  shownFields?: readonly string[];
  /**
   * What the `events` topic gets besides the event's type, time and actor. By default, nothing.
   * - `data`: the data without its `secret`.
   * - `data and shared text`: that, and the body unless the skill is a personal one.
   */
  publishes?: 'data' | 'data and shared text';
  /** A reader that does not know the type may skip it, and still answers every request rightly. */
  ignorable?: true;
}

/** Makes the compiler check that a type has the fields which its declarations rely on. */
type Consistent = EventDefinition &
  (
    | { seenBy?: never; publishes?: 'data' }
    | { seenBy: 'skill'; shownFields: object; publishes?: 'data'; data: { static: { skillId: string } } }
    | { seenBy?: 'place'; data: { static: SkillIdentity } }
  );

const published = { publishes: 'data' } as const;
const sharedWithSkill = { seenBy: 'place', publishes: 'data and shared text' } as const;
/** A review changes no call by itself. Its last approval comes with a `LabelSet`, which does. */
const partOfReview = { ...published, text: ReviewText, ignorable: true } as const;

export const EVENT_SCHEMAS = {
  OrgCreated: { ...published, data: Type.Object({ tier }) },
  TierChanged: { ...published, data: Type.Object({ tier }) },
  MemberSet: { ...published, data: Type.Object({ userId: id, role: oneOf('admin', 'member') }) },
  AuditorSet: { ...published, data: Type.Object({ userId: id }) },
  MemberRemoved: { ...published, data: Type.Object({ userId: id }) },
  WorkspaceSet: { ...published, data: Type.Object({ workspaceId: id, name: Type.String() }) },
  WorkspacePublishingSet: { ...published, data: Type.Object({ workspaceId: id, publishes: Type.Boolean() }) },
  WorkspaceMemberSet: {
    ...published,
    data: Type.Object({ workspaceId: id, userId: id, role: oneOf('viewer', 'editor', 'owner') }),
  },
  WorkspaceMemberRemoved: { ...published, data: Type.Object({ workspaceId: id, userId: id }) },
  GroupSet: { ...published, data: Type.Object({ group: id, role: oneOf('admin', 'member', 'auditor') }) },
  GroupRemoved: { ...published, data: Type.Object({ group: id }) },
  WorkspaceGroupSet: {
    ...published,
    data: Type.Object({ workspaceId: id, group: id, role: oneOf('viewer', 'editor', 'owner') }),
  },
  WorkspaceGroupRemoved: { ...published, data: Type.Object({ workspaceId: id, group: id }) },
  KeyIssued: {
    ...published,
    data: Type.Object({
      keyId: id,
      name: Type.String(),
      userId: nullable(Type.String({ description: 'Null for a service key' })),
      readOnly: Type.Boolean(),
      guests: Type.Array(id),
      secret: Type.Object({ hash: Type.String({ description: 'SHA-256 of the key, in hex' }) }),
    }),
  },
  // This is no field of `KeyIssued`, because an older version would skip the field and accept the key for ever.
  KeyExpirySet: { ...published, data: Type.Object({ keyId: id, expiresAt: Type.String() }) },
  KeyRevoked: { ...published, data: Type.Object({ keyId: id }) },
  DlpPolicySet: {
    ...published,
    data: Type.Object({
      enabled: Type.Boolean(),
      types: Type.Unsafe<Record<string, Static<typeof maskingAction>>>(
        Type.Object(
          {},
          {
            additionalProperties: maskingAction,
            description: 'A type that is left out is masked, except PERSON and LOCATION',
          },
        ),
      ),
      regions: Type.Array(id, { description: 'Countries whose national phone numbers are recognised' }),
      restoreInUrls: Type.Optional(
        Type.Array(id, { description: "Types whose masks the chat gateway restores inside a reply's URLs" }),
      ),
      secret: Type.Object({
        patterns: Type.Array(Type.Object({ type: id, pattern: Type.String() })),
        terms: Type.Array(Type.Object({ type: id, terms: Type.Array(Type.String()) })),
      }),
    }),
  },
  TextUnmasked: {
    ...published,
    data: Type.Object({ sealedFor: id, masks: Type.Array(Type.String()), reason: Type.String() }),
  },
  SubscriptionSet: {
    ...published,
    data: Type.Object({
      subscriptionId: id,
      url: Type.String(),
      org: id,
      slugs: nullable(Type.Array(id)),
      secret: Type.Object({ sealedKey: Type.String() }),
    }),
  },
  SubscriptionRemoved: { ...published, data: Type.Object({ subscriptionId: id }) },
  CatalogCreated: {
    ...published,
    data: Type.Object({
      catalogId: id,
      workspaceId: id,
      name: Type.String(),
      secret: Type.Object({ hash: Type.String({ description: "SHA-256 of the address's token, in hex" }) }),
    }),
    ignorable: true,
  },
  CatalogRemoved: { ...published, data: Type.Object({ catalogId: id }), ignorable: true },
  WebhookCreated: {
    ...published,
    data: Type.Object({
      webhookId: id,
      name: Type.String(),
      types: nullable(Type.Array(id)),
      format: oneOf('cloudevents', 'slack'),
      secret: Type.Object({ sealedUrl: Type.String(), sealedSecret: Type.String() }),
    }),
    ignorable: true,
  },
  WebhookRemoved: { ...published, data: Type.Object({ webhookId: id }), ignorable: true },
  FilePartStored: {
    ...published,
    // The file's hash is in the body, since it would let someone confirm a guess at an erased file.
    data: Type.Object({ bytes }),
    text: Type.Object({
      sha256: Type.String({ description: 'Of the whole file' }),
      start: Type.Integer({ minimum: 0, description: 'Where in the file this part begins' }),
      base64: Type.String(),
    }),
    ignorable: true,
  },
  UploadsDropped: { ...published, data: Type.Object({ erases }), ignorable: true },
  SkillCreated: {
    ...sharedWithSkill,
    data: placed(Type.Object({ ...wholeSkill, forkedFrom: Type.Optional(Type.Object({ skillId: id, version })) })),
    text: VersionText,
  },
  SkillPatched: {
    ...sharedWithSkill,
    data: placed(
      Type.Object({
        ...wholeSkill,
        changed: Type.Array(Type.String()),
        from: Type.Optional(Type.Union(placement.anyOf, { description: 'Where it was, if it moved' })),
        rollbackTo: Type.Optional(version),
      }),
    ),
    text: VersionText,
  },
  SkillTombstoned: {
    ...sharedWithSkill,
    data: placed(
      Type.Object({
        ...skillIdentity,
        labels: Type.Optional(Type.Record(Type.String(), version)),
        source: Type.Optional(source),
        cause: Type.Optional(Type.Literal('subscription', { description: 'Absent if someone here deleted it' })),
      }),
    ),
  },
  SkillRestored: { ...sharedWithSkill, data: placed(Type.Object(wholeSkill)), text: VersionText },
  LabelSet: { ...sharedWithSkill, data: labelled, text: VersionText },
  LabelRemoved: { ...sharedWithSkill, data: labelled },
  ReviewRuleSet: {
    ...published,
    data: Type.Object({
      workspaceId: nullable(Type.String({ description: 'Null for the global rule' })),
      approvals: Type.Integer({ minimum: 0 }),
    }),
  },
  ReviewRequested: {
    ...partOfReview,
    data: placed(Type.Object({ ...reviewed, writers: Type.Array(id), approvalsNeeded: Type.Integer() })),
  },
  ReviewApproved: {
    ...partOfReview,
    data: placed(
      Type.Object({
        ...reviewed,
        approvers: Type.Array(id, { description: 'All so far. The review is over once they are as many as needed' }),
        approvalsNeeded: Type.Integer(),
      }),
    ),
  },
  ReviewRejected: { ...partOfReview, data: placed(Type.Object(reviewed)) },
  ReviewWithdrawn: {
    ...partOfReview,
    data: placed(
      Type.Object({
        ...reviewed,
        cause: Type.Optional(
          Type.Union(oneOf('replaced', 'moved', 'deleted', 'subscription').anyOf, {
            description: 'Absent if whoever asked for the review withdrew it',
          }),
        ),
      }),
    ),
  },
  SkillErased: {
    ...published,
    seenBy: 'skill',
    shownFields: ['skillId', 'versions'],
    data: Type.Object({
      skillId: id,
      versions: Type.Array(version),
      reason: Type.String(),
      erases,
    }),
  },
} satisfies Record<string, Consistent>;

type Schemas = typeof EVENT_SCHEMAS;
export type EventType = keyof Schemas;

export const definitionOf = (type: EventType): EventDefinition => EVENT_SCHEMAS[type];

/** The events that give a skill a new version. */
export const VERSION_EVENT_TYPES = ['SkillCreated', 'SkillPatched', 'SkillRestored'] as const;
export type VersionEventType = (typeof VERSION_EVENT_TYPES)[number];

export const REVIEW_EVENT_TYPES = ['ReviewRequested', 'ReviewApproved', 'ReviewRejected', 'ReviewWithdrawn'] as const;
export type ReviewEventType = (typeof REVIEW_EVENT_TYPES)[number];

type TextOf<Definition> = Definition extends { text: { static: infer Text } } ? { text: Text } : unknown;

/** An event as a decision returns it, before the journal has given it a `seq`. */
export type NewEvent<T extends EventType = EventType> = {
  [K in T]: { type: K; data: Static<Schemas[K]['data']> } & TextOf<Schemas[K]>;
}[T];

export interface Stamp {
  seq: number;
  time: string;
  actor: string;
  /** What the actor used: `key:` and a key's id, `oidc`, `operator` or `system`. */
  via?: string | undefined;
  /** The hash of the event's body, if it has one. */
  body?: string | undefined;
}

/** A stored event of a type that this version knows, with its body. */
export type DomainEvent<T extends EventType = EventType> = NewEvent<T> & Stamp;

/** Stands in for a stored event of an unknown type that its writer marked as `ignorable`. */
export type IgnoredEvent = { type: 'Ignored' } & Stamp;

/** The data that every event carrying a whole skill has. */
export type WholeSkill = NewEvent<'SkillRestored'>['data'];
