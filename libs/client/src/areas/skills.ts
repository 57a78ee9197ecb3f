import type * as api from '#api';
import type { Listing } from '../listing.js';
import type {
  LabelledWriteOptions,
  ListOptions,
  OrderedListOptions,
  RequestOptions,
  UploadOptions,
  VersionedWriteOptions,
  WriteOptions,
} from '../options.js';
import { Area } from '../transport.js';

export class Skills extends Area {
  create(skill: api.NewSkill, options?: WriteOptions & UploadOptions): Promise<api.SavedSkill> {
    return this.transport.write('POST /api/skills', { body: skill }, options);
  }

  /** The skills that the caller can see, builtins included. */
  list(options?: api.SkillFilter & ListOptions): Listing<api.Skill> {
    return this.transport.list('GET /api/skills', {}, options);
  }

  get(id: string, options?: RequestOptions): Promise<api.Skill> {
    return this.transport.read('GET /api/skills/:id', { id }, options);
  }

  update(id: string, patch: api.SkillPatch, options?: VersionedWriteOptions & UploadOptions): Promise<api.SavedSkill> {
    return this.transport.write('PATCH /api/skills/:id', { id, body: patch }, options);
  }

  delete(id: string, options?: VersionedWriteOptions): Promise<void> {
    return this.transport.write('DELETE /api/skills/:id', { id }, options);
  }

  /** Undoes a delete as a new version, with its labels. `list({ deleted: true })` finds ids. */
  restore(id: string, options?: VersionedWriteOptions): Promise<api.SavedSkill> {
    return this.transport.write('POST /api/skills/:id/restore', { id }, options);
  }

  /** An editable copy of a marketplace skill, or of a deleted one that the caller could restore. */
  fork(id: string, fork: api.Fork = {}, options?: WriteOptions): Promise<api.SavedSkill> {
    return this.transport.write('POST /api/skills/:id/fork', { id, body: fork }, options);
  }

  /**
   * Compiles a saved skill, by default its latest version. Nothing is masked, so the result is not
   * fit to send to an LLM.
   */
  test(id: string, request: api.TestRequest, options?: RequestOptions): Promise<api.Preview> {
    return this.transport.read('POST /api/skills/:id/test', { id, body: request }, options);
  }

  /** How often the skill was called. A call is counted within 15 seconds. */
  usage(id: string, options?: RequestOptions): Promise<api.Usage> {
    return this.transport.read('GET /api/skills/:id/usage', { id }, options);
  }

  /** The same as `test`, for a draft. */
  preview(request: api.PreviewRequest, options?: RequestOptions): Promise<api.Preview> {
    return this.transport.read('POST /api/preview', { body: request }, options);
  }
}

function labelsQuery({ ifLabels }: LabelledWriteOptions = {}): api.LabelsQuery {
  const pairs = ifLabels && Object.entries(ifLabels).map((pair) => pair.join(':'));
  return { ifLabels: pairs?.join() };
}

/** Each method takes a skill's id. Admins can also read and erase a deleted skill's history. */
export class Versions extends Area {
  /** An erased version is listed with `erased: true` and empty text. */
  list(id: string, options?: OrderedListOptions): Listing<api.SkillVersion> {
    return this.transport.list('GET /api/skills/:id/versions', { id }, options);
  }

  get(id: string, version: number, options?: RequestOptions): Promise<api.SkillVersion> {
    return this.transport.read('GET /api/skills/:id/versions/:n', { id, n: version }, options);
  }

  /** `to` defaults to the latest version, and `from` to the one before `to`. */
  diff(id: string, { from, to, signal }: api.DiffQuery & RequestOptions = {}): Promise<api.SkillDiff> {
    return this.transport.read('GET /api/skills/:id/diff', { id, query: { from, to } }, { signal });
  }

  /** Makes a new version with this one's content, and moves `live` to it if that label exists. */
  rollback(id: string, to: api.Rollback, options?: LabelledWriteOptions): Promise<api.SavedSkill> {
    return this.transport.write(
      'POST /api/skills/:id/rollback',
      { id, query: labelsQuery(options), body: to },
      options,
    );
  }

  /** While the label `live` exists, a bare `/slug` calls its version, and edits are drafts. */
  setLabel(id: string, label: string, version: number, options?: LabelledWriteOptions): Promise<api.Skill> {
    const input = { id, label, query: labelsQuery(options), body: { version } };
    return this.transport.write('PUT /api/skills/:id/labels/:label', input, options);
  }

  removeLabel(id: string, label: string, options?: LabelledWriteOptions): Promise<void> {
    return this.transport.write(
      'DELETE /api/skills/:id/labels/:label',
      { id, label, query: labelsQuery(options) },
      options,
    );
  }

  /** For admins. It cannot be undone, and `reason` stays in the journal. */
  erase(id: string, erasure: api.Erasure, options?: WriteOptions): Promise<void> {
    return this.transport.write('POST /api/skills/:id/erase', { id, body: erasure }, options);
  }
}
