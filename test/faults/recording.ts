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
}

/** Each topic's values, by partition. */
export type Topics = Record<'journal' | 'model' | 'events', string[][]>;

/** All that the checker knows of a run. */
export interface Recording {
  writes: Write[];
  calls: Call[];
  views: View[];
  topics: Topics;
  /** When a broker was isolated or frozen, and so may have been replaced as leader without knowing. */
  cutOffs: Span[];
}
