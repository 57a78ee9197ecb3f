import { invalidRequest, isSlug, MAX_SLUG_LENGTH, type Publication, Refusal, type SkillContent, SLUG_RULE } from '#api';
import { allFilesOf, checkContent, checkSecrets } from '#call';
import { CONTENT_FIELDS, contentOfDraft, digestOf, fieldsIn, fieldsThatDiffer, keepsContent } from '../content.js';
import type { NewEvent, VersionEventType } from '../events.js';
import { skillOf } from '../evolve-skill.js';
import { type ReservedSlugs, SYSTEM } from '../names.js';
import type { OrgState } from '../org-state.js';
import { GLOBAL } from '../placement.js';
import { dismissalKey, followedSlugKey, type SkillRow, type SubscriptionRow } from '../rows.js';
import { missingBytesOf } from './files.js';
import { holdForReview } from './holding.js';
import { deletion, needsUpgrade, requireKnownFields, requireUnreserved, wholeSkill } from './skill-rules.js';
import { followedSkills } from './subscriptions.js';

/** The limits of one commit of followed skills. The skill that reaches the byte limit is still included. */
const BATCH = { events: 500, bytes: 256 * 1024 };

/** A skill as its publisher sent it, or the reason why this registry's rules refuse it. */
export type RemoteSkill = { slug: string; enabled: boolean; refusal: string } | AcceptedSkill;

export interface AcceptedSkill {
  slug: string;
  version: number;
  enabled: boolean;
  deprecated?: string | undefined;
  content: SkillContent;
  /** The size of the content, without its files. */
  bytes: number;
  /**
   * Set once the files have been fetched from the publisher and checked. That the org has them stored
   * is not enough, or a publisher could share one of the org's private files by naming its hash.
   */
  isFetched?: true;
}

export function checkRemoteSkill(
  skill: NonNullable<Publication['skill']>,
  reserved: ReservedSlugs,
  deprecated?: string,
): RemoteSkill {
  const { slug, version, enabled, ...sent } = skill;
  const content = contentOfDraft(slug, sent);
  try {
    // Unknown fields cannot be checked for the journal, and must not be dropped from the skill.
    requireKnownFields(fieldsIn(sent).slice(CONTENT_FIELDS.length));
    if (!isSlug(slug)) throw invalidRequest('slug', `must be ${SLUG_RULE}`);
    requireUnreserved(reserved, slug);
    checkContent(content);
    checkSecrets({ slug, ...content });
  } catch (error) {
    if (error instanceof Refusal) return { slug: slug.slice(0, MAX_SLUG_LENGTH), enabled, refusal: error.message };
    throw error;
  }
  return { ...acceptable(slug, version, enabled, content), deprecated };
}

function acceptable(slug: string, version: number, enabled: boolean, content: SkillContent): AcceptedSkill {
  return { slug, version, enabled, content, bytes: Buffer.byteLength(JSON.stringify(content)) };
}

export interface UnfetchedSkill {
  skillId: string;
  remote: AcceptedSkill;
  /** What this registry serves meanwhile. */
  copy: SkillContent | undefined;
}

export interface Reconciliation {
  /** Some of the changes that are due. There are no more once this is empty. */
  events: NewEvent[];
  /** Slugs that another skill here already has. The list is complete once `events` is empty. */
  clashes: string[];
  /** Skills whose copy only a newer version can update. Complete once `events` is empty. */
  refused: { slug: string; reason: string }[];
  /** Skills whose files must be fetched first. Complete once `events` is empty. */
  unfetched: UnfetchedSkill[];
}

/**
 * Returns the events that make a subscription's skills match `shared`, which is all that the
 * publisher shares, by the publisher's ids. It compares states instead of replaying changes, so it
 * gives the same result after any outage or restore.
 */
export function reconcile(
  org: OrgState,
  subscription: SubscriptionRow,
  shared: ReadonlyMap<string, RemoteSkill>,
  { time, newId }: { time: string; newId: () => string },
): Reconciliation {
  const local = new Map(
    followedSkills(org, (id) => id === subscription.id).map((skill) => [skill.source?.skillId, skill]),
  );
  // Deletes go first, in a commit of their own, because what arrives may need their slugs.
  const gone = [...local].filter(([remoteId = '', { slug }]) => shared.get(remoteId)?.slug !== slug);
  if (gone.length > 0) {
    return {
      events: gone.slice(0, BATCH.events).flatMap(([, skill]) => deletion(org, skill, 'subscription')),
      clashes: [],
      refused: [],
      unfetched: [],
    };
  }

  const events: NewEvent[] = [];
  const clashes: string[] = [];
  const refused: Reconciliation['refused'] = [];
  const unfetched: UnfetchedSkill[] = [];
  const claimed = new Set<string>();
  let bytes = 0;
  for (const [skillId, sent] of shared) {
    if (org.get('dismissals', dismissalKey(subscription.id, sent.slug))) continue;
    const skill = local.get(skillId);
    const { slug } = sent;
    if (skill === undefined && 'refusal' in sent) continue;
    if (skill === undefined && (org.skillsAt(GLOBAL).has(slug) || claimed.has(slug))) {
      clashes.push(slug);
      continue;
    }
    const waits = !('refusal' in sent) && needsFetching(org, sent, skill);
    const remote = waits || 'refusal' in sent ? keptVersion(skill, sent.enabled) : sent;
    if (waits) unfetched.push({ skillId, remote: sent, copy: skill?.content });
    if (remote === undefined || (skill && isCopyOf(skill, remote))) continue;
    if (skill?.unknownFields) {
      refused.push({ slug, reason: needsUpgrade(skill.unknownFields) });
      continue;
    }

    claimed.add(slug);
    const { version, enabled } = remote;
    const { id: subscriptionId, url, org: publisher } = subscription;
    const disabledHere = org.get('disabledHere', followedSlugKey(subscription, slug)) !== undefined;
    const source = { subscriptionId, url, org: publisher, skillId, version, enabled, disabledHere };
    const event = skill ? updated(skill, remote, source) : created(newId(), time, remote, source);
    const copy = skillOf({ ...event, seq: org.seq, time, actor: SYSTEM });
    events.push(event, ...holdForReview(org, copy, !keepsContent(event), newId));
    bytes += remote.bytes;
    if (events.length >= BATCH.events || bytes >= BATCH.bytes) break;
  }
  // A skill that has not changed can still be due for a review or a release, as after a change of the rule.
  for (const skill of events.length === 0 ? local.values() : []) {
    if (events.push(...holdForReview(org, skill, false, newId)) >= BATCH.events) break;
  }
  return { events, clashes, refused, unfetched };
}

function needsFetching(org: OrgState, remote: AcceptedSkill, copy: SkillRow | undefined): boolean {
  if (allFilesOf(remote.content).length === 0 || copy?.unknownFields) return false;
  if (copy && digestOf(copy.content) === digestOf(remote.content)) return false;
  return !remote.isFetched || missingBytesOf(org, remote.content) > 0;
}

/** A version that is refused or still being fetched leaves the one before it, which the publisher can still disable or enable. */
function keptVersion(skill: SkillRow | undefined, enabled: boolean): AcceptedSkill | undefined {
  if (skill?.source === undefined || skill.source.enabled === enabled) return undefined;
  return { ...acceptable(skill.slug, skill.source.version, enabled, skill.content), deprecated: skill.deprecated };
}

function isCopyOf({ content, source, deprecated }: SkillRow, remote: AcceptedSkill): boolean {
  if (digestOf(content) !== digestOf(remote.content) || deprecated !== remote.deprecated) return false;
  return source?.version === remote.version && source.enabled === remote.enabled;
}

type Source = NonNullable<SkillRow['source']>;

const isEnabled = ({ enabled, disabledHere }: Source): boolean => enabled && !disabledHere;

function created(
  skillId: string,
  time: string,
  { slug, content, deprecated }: AcceptedSkill,
  source: Source,
): NewEvent<VersionEventType> {
  const identity = { skillId, slug, version: 1, origin: 'marketplace' as const, ...GLOBAL };
  return {
    type: 'SkillCreated',
    data: { ...identity, enabled: isEnabled(source), createdBy: SYSTEM, createdAt: time, source },
    text: { ...content, deprecated },
  };
}

function updated(skill: SkillRow, { content, deprecated }: AcceptedSkill, source: Source): NewEvent<VersionEventType> {
  const enabled = isEnabled(source);
  const changed = [
    ...fieldsThatDiffer(content, skill.content, fieldsIn(content, skill.content)),
    ...(enabled === skill.enabled ? [] : ['enabled']),
    ...(deprecated === skill.deprecated ? [] : ['deprecated']),
    'source',
  ];
  const data = { ...wholeSkill(skill), version: skill.version + 1, enabled, source, changed };
  return { type: 'SkillPatched', data, text: { ...content, deprecated } };
}
