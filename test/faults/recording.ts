/** Milliseconds since 1970. Every process of a run has the same clock. */
export interface Span {
  start: number;
  end: number;
}

export interface Write extends Span {
  org: string;
  kind: 'create' | 'edit' | 'delete';
  /** The slug of a create, or else the skill's id. */
  subject: string;
  /** Unique in the run. A create or an edit makes it the skill's template, by which it is found in the journal. */
  token: string;
  /** One for each attempt: `ok`, an error's code, or `no_answer`. */
  outcomes: string[];
  /** The `Skillog-Seq` of an acknowledgement. */
  seq?: number;
}

export interface Call extends Span {
  org: string;
  minSeq?: number;
  outcome: string;
  answer?: { prompt: string; version: number; stale: boolean };
}

/** An acknowledged write that every later call must obey. */
export interface Restriction extends Span {
  org: string;
  kind: 'revocation' | 'term';
  /** The id of the revoked key, or the term to mask. */
  subject: string;
  seq: number;
}

/** A call with a key that is due to be revoked, or with a word that is due to become a masking term. */
export interface Probe extends Span {
  org: string;
  kind: Restriction['kind'];
  subject: string;
  outcome: string;
  /** The call's message is its subject, so this holds the subject unless that was masked. */
  answer?: { text: string; stale: boolean };
}

export interface Skill {
  id: string;
  slug: string;
  version: number;
}

/** What one instance says of an org once the faults are over. */
export interface View {
  instance: string;
  org: string;
  skills: Skill[];
  quota: number;
  /** A registry's audit log: the `seq`, the type and the template of each event. */
  events?: [number, string, string | undefined][];
}

/** An event as the `events` topic or a webhook's receiver gets it. Only a receiver gets the hash. */
export interface PublishedEvent {
  id: string;
  org: string;
  seq: number;
  type: string;
  data: { template?: string };
  commithash?: string;
}

/** An org's webhook, which wants every event. */
export interface Hook {
  org: string;
  /** The `seq` of its creation. */
  after: number;
  /** What its receiver answered with a success, in the order of arrival. */
  accepted: PublishedEvent[];
}

/** Each topic's values, by partition. */
export type Topics = Record<'journal' | 'model' | 'events', string[][]>;

/** All that the checker knows of a run. */
export interface Recording {
  writes: Write[];
  calls: Call[];
  restrictions: Restriction[];
  probes: Probe[];
  views: View[];
  topics: Topics;
  hooks: Hook[];
  /** When a broker was isolated or frozen, and so may have been replaced as leader without knowing. */
  cutOffs: Span[];
  /** From the start of each fault of a broker until all three were in sync again. */
  outages: Span[];
}
