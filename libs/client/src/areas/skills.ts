import type {
  Fork,
  JsonObject,
  NewSkill,
  Preview,
  SavedSkill,
  Skill,
  SkillContent,
  SkillFilter,
  SkillPatch,
} from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, RequestOptions, VersionedWriteOptions, WriteOptions } from '../options.js';
import { Area } from './area.js';

/** A skill that has not been saved. */
export type SkillDraft = Partial<SkillContent> & { slug?: string; template: string };

export class Skills extends Area {
  create(skill: NewSkill, options?: WriteOptions): Promise<SavedSkill> {
    return this.transport.write({ method: 'POST', path: ['skills'], body: skill }, options);
  }

  /** The skills that the caller can see, builtins included. */
  list(options?: SkillFilter & ListOptions): Listing<Skill> {
    return this.transport.list(['skills'], options);
  }

  get(id: string, options?: RequestOptions): Promise<Skill> {
    return this.transport.read({ method: 'GET', path: ['skills', id] }, options);
  }

  update(id: string, patch: SkillPatch, options?: VersionedWriteOptions): Promise<SavedSkill> {
    return this.transport.write({ method: 'PATCH', path: ['skills', id], body: patch }, options);
  }

  delete(id: string, options?: VersionedWriteOptions): Promise<void> {
    return this.transport.write({ method: 'DELETE', path: ['skills', id] }, options);
  }

  /** Undoes a delete, at a new version and with the labels that it had. `list({ deleted: true })` finds the ids. */
  restore(id: string, options?: WriteOptions): Promise<SavedSkill> {
    return this.transport.write({ method: 'POST', path: ['skills', id, 'restore'] }, options);
  }

  /** An editable copy of a marketplace skill. */
  fork(id: string, fork: Fork = {}, options?: WriteOptions): Promise<SavedSkill> {
    return this.transport.write({ method: 'POST', path: ['skills', id, 'fork'], body: fork }, options);
  }

  /** Compiles a saved skill, by default its latest version. Nothing is masked, so the result is not fit to send to a model. */
  test(id: string, request: { params: JsonObject; version?: number }, options?: RequestOptions): Promise<Preview> {
    return this.transport.read({ method: 'POST', path: ['skills', id, 'test'], body: request }, options);
  }

  /** The same as `test`, for a draft. */
  preview(request: { skill: SkillDraft; params: JsonObject }, options?: RequestOptions): Promise<Preview> {
    return this.transport.read({ method: 'POST', path: ['preview'], body: request }, options);
  }
}
