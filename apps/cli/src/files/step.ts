import type { Skill } from '#client';
import type { Diagnostic } from '#formats';
import type { Changes } from './changes.js';
import type { FileChange, LocalSkill } from './content.js';
import type { Pending } from './reviews.js';

interface Subject {
  path: string;
  warnings: Diagnostic[];
  /** What changes among the files beside SKILL.md. */
  files?: FileChange[];
  review?: Pending;
}

/** A step that writes. `adopted` means that the content is equal, and only the source is set. */
export interface Save extends Subject, Changes {
  status: 'created' | 'updated' | 'adopted';
  slug: string;
  file: LocalSkill;
  fileId: string;
  /** The id of an open review of content that the file no longer has. */
  withdraws?: string;
  skill?: Skill;
}

export interface Refused extends Omit<Subject, 'path'> {
  status: 'refused';
  path: string | null;
  slug: string | null;
  skill?: Skill;
  faults: Diagnostic[];
}

/** A step for a skill of this source that has no file. `kept` means that it is not pruned. */
export interface Orphan extends Omit<Subject, 'path'> {
  status: 'deleted' | 'kept';
  path: null;
  slug: string;
  skill: Skill;
}

/** The plan for one skill, or its outcome once applied. */
export type Step = Save | Refused | Orphan | (Subject & { status: 'unchanged'; slug: string; skill: Skill });

export function refused(
  { path, slug, skill }: Pick<Refused, 'path' | 'slug' | 'skill'>,
  ...faults: Diagnostic[]
): Refused {
  return { status: 'refused', path, slug, skill, warnings: [], faults };
}

export const kept = (skill: Skill): Orphan => ({ status: 'kept', path: null, slug: skill.slug, skill, warnings: [] });

/** The code of the warning that the label `live` points to other content than the file's. */
export const DRAFT = 'draft';

export const isDraft = ({ warnings }: Step): boolean => warnings.some(({ code }) => code === DRAFT);

export const OVER_QUOTA: Diagnostic = {
  code: 'quota_exceeded',
  message: 'Not created: the org has no room for another skill',
};

export const isOverQuota = (step: Step): boolean => step.status === 'refused' && step.faults.includes(OVER_QUOTA);
