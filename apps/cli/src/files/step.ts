import type { Skill } from '#client';
import type { FileSkill, Diagnostic } from '#formats';
import type { Changes } from './changes.js';

interface Subject {
  path: string;
  warnings: Diagnostic[];
}

/** `adopted` is a skill that equals its file, and only gets the sync's source. */
export interface Save extends Subject, Changes {
  status: 'created' | 'updated' | 'adopted';
  slug: string;
  file: FileSkill;
  fileId: string;
  skill?: Skill;
}

export interface Refused extends Omit<Subject, 'path'> {
  status: 'refused';
  path: string | null;
  slug: string | null;
  skill?: Skill;
  faults: Fault[];
}

/** `kept` is a skill that has no file, and is not pruned. */
export interface Fileless {
  status: 'deleted' | 'kept';
  path: null;
  slug: string;
  skill: Skill;
  warnings: Diagnostic[];
}

/** What is to happen to one skill, or has happened. */
export type Step = Save | Refused | Fileless | (Subject & { status: 'unchanged'; slug: string; skill: Skill });

/** A refusal that concerns no line of a file has none. */
export type Fault = Omit<Diagnostic, 'line'> & { line?: number };

export function refused({ path, slug, skill }: Pick<Refused, 'path' | 'slug' | 'skill'>, ...faults: Fault[]): Refused {
  return { status: 'refused', path, slug, skill, warnings: [], faults };
}

export const kept = (skill: Skill): Fileless => ({ status: 'kept', path: null, slug: skill.slug, skill, warnings: [] });

/** The code of the warning that the label `live` lags behind the file. */
export const DRAFT = 'draft';

export const isDraft = ({ warnings }: Step): boolean => warnings.some(({ code }) => code === DRAFT);

export const NO_ROOM: Fault = { code: 'quota_exceeded', message: 'Not created: the org has no room for another skill' };

export const lacksRoom = (step: Step): boolean => step.status === 'refused' && step.faults.includes(NO_ROOM);
