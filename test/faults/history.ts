import { hash } from 'node:crypto';
import type { Skill } from './recording.js';

export type LiveSkill = Skill & { template: string };

/** An accepted event, and what the org is after it. */
export interface Moment {
  seq: number;
  type: string;
  time: number;
  /** The hash of the event's commit. */
  commitHash: string;
  skillId?: string;
  template?: string;
  /** The id of the key that the event revokes, or the terms of the policy that it sets. */
  restricts: string[];
  limit: number;
  skills: LiveSkill[];
}

const COMMUNITY_SKILLS = 3;

/**
 * Each org's accepted events, so that `seq` n is at index n - 1. It follows docs/journal-format.md and shares no code
 * with the services, whose mistakes it would otherwise repeat.
 */
export function historiesOf(journal: string[][]) {
  const chains = new Map<string, (string | null)[]>();
  const histories = new Map<string, Moment[]>();
  const broken: string[] = [];
  let superseded = 0;
  for (const record of journal.flat()) {
    const [line, ...bodies] = record.split('\n');
    const { org, n, prev, events } = JSON.parse(line);
    if (org === undefined) continue;
    const chain = chains.get(org) ?? [null];
    const history = histories.get(org) ?? [];
    chains.set(org, chain);
    histories.set(org, history);
    if (prev !== chain[n - 1]) broken.push(`commit ${n} of ${org} does not follow its chain`);
    else if (n < chain.length) superseded++;
    else {
      chain.push(hash('sha256', line));
      for (const event of events) {
        const body = bodies.find((body) => hash('sha256', body) === event.body);
        history.push(after(history.at(-1), event, chain.at(-1), body && JSON.parse(body).template));
      }
    }
  }
  return { histories, broken, superseded };
}

function after(before: Moment | undefined, { seq, type, time, data }, commitHash: string, template?: string): Moment {
  const { skillId, slug, version, tier } = data;
  const skills = (before?.skills ?? []).filter(({ id }) => id !== skillId);
  if (type === 'SkillCreated' || type === 'SkillPatched') skills.push({ id: skillId, slug, version, template });
  const limit = before?.limit ?? (tier === 'community' ? COMMUNITY_SKILLS : Infinity);
  const restricts = type === 'KeyRevoked' ? [data.keyId] : (data.secret?.terms ?? []).flatMap(({ terms }) => terms);
  return { seq, type, time: Date.parse(time), commitHash, skillId, template, restricts, limit, skills };
}
