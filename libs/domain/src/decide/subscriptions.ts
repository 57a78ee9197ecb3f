import { invalidRequest, Refusal } from '#api';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { GLOBAL } from '../placement.js';
import type { SkillRow, SubscriptionRow } from '../rows.js';
import { requireOrg } from './orgs.js';
import { deletion } from './skill-rules.js';

const MAX_SUBSCRIPTIONS = 20;

/** How many skills one commit deletes, to stay well within a journal record's size. */
const MAX_ENDED_AT_ONCE = 1000;

export type WantedSubscription = Pick<SubscriptionRow, 'id' | 'url' | 'org' | 'slugs' | 'sealedKey'>;

/** Subscribing again to the same org and URL replaces the key and slugs, and keeps the skills. */
export function subscribe(org: OrgState, wanted: WantedSubscription): NewEvent[] {
  requireOrg(org);
  const all = org.all('subscriptions');
  const same = all.find((each) => each.url === wanted.url && each.org === wanted.org);
  if (same === undefined && all.length >= MAX_SUBSCRIPTIONS) {
    const message = `An org follows at most ${MAX_SUBSCRIPTIONS} registries. End a subscription first.`;
    throw invalidRequest('', message);
  }
  const { id, sealedKey, ...rest } = wanted;
  return [{ type: 'SubscriptionSet', data: { subscriptionId: same?.id ?? id, ...rest, secret: { sealedKey } } }];
}

/** Ends the subscriptions first, so that no skill returns while `dropOrphans` deletes the rest. */
export function unsubscribe(org: OrgState, isMeant: (subscription: SubscriptionRow) => boolean): NewEvent[] {
  requireOrg(org);
  const ids = org
    .all('subscriptions')
    .filter(isMeant)
    .map(({ id }) => id);
  if (ids.length === 0)
    throw new Refusal('not_found', 'There is no such subscription. See them: skillog subscription list');
  const ended = ids.map((subscriptionId): NewEvent => ({ type: 'SubscriptionRemoved', data: { subscriptionId } }));
  return [...ended, ...dropOrphans(org, ids)];
}

/** Deletes a batch of the skills whose subscription is over or `ending`. Repeat until none. */
export function dropOrphans(org: OrgState, ending: string[] = []): NewEvent[] {
  const isOver = (id: string) => ending.includes(id) || !org.get('subscriptions', id);
  return followedSkills(org, isOver)
    .slice(0, MAX_ENDED_AT_ONCE)
    .flatMap((skill) => deletion(org, skill, 'subscription'));
}

export function followedSkills(org: OrgState, isFrom: (subscriptionId: string) => boolean): SkillRow[] {
  return [...org.skillsAt(GLOBAL).values()].filter(({ source }) => source && isFrom(source.subscriptionId));
}
