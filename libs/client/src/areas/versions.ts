import type { SavedSkill, Skill, SkillDiff, SkillVersion } from '#api';
import type { Listing } from '../listing.js';
import type { OrderedListOptions, RequestOptions, VersionedWriteOptions, WriteOptions } from '../options.js';
import { Area } from './area.js';

/** One skill's history. Each method takes the skill's id; admins can also read and erase that of a deleted skill. */
export class Versions extends Area {
  /** An erased version is listed with `erased: true` and empty text. */
  list(id: string, options?: OrderedListOptions): Listing<SkillVersion> {
    return this.transport.list(['skills', id, 'versions'], options);
  }

  get(id: string, version: number, options?: RequestOptions): Promise<SkillVersion> {
    return this.transport.read({ method: 'GET', path: ['skills', id, 'versions', String(version)] }, options);
  }

  /** `to` defaults to the latest version, and `from` to the one before `to`. */
  diff(id: string, { from, to, signal }: { from?: number; to?: number } & RequestOptions = {}): Promise<SkillDiff> {
    return this.transport.read({ method: 'GET', path: ['skills', id, 'diff'], query: { from, to } }, { signal });
  }

  /** Makes a new version with this one's content, and moves `live` to it if the skill has that label. */
  rollback(id: string, to: { version: number; note?: string }, options?: VersionedWriteOptions): Promise<SavedSkill> {
    return this.transport.write({ method: 'POST', path: ['skills', id, 'rollback'], body: to }, options);
  }

  /** While the label `live` exists, a bare `/slug` calls its version, and edits are drafts. */
  setLabel(id: string, label: string, version: number, options?: VersionedWriteOptions): Promise<Skill> {
    return this.transport.write({ method: 'PUT', path: ['skills', id, 'labels', label], body: { version } }, options);
  }

  removeLabel(id: string, label: string, options?: VersionedWriteOptions): Promise<void> {
    return this.transport.write({ method: 'DELETE', path: ['skills', id, 'labels', label] }, options);
  }

  /** For admins. It cannot be undone, and `reason` stays in the journal. */
  erase(id: string, erasure: { versions: number[]; reason: string }, options?: WriteOptions): Promise<void> {
    return this.transport.write({ method: 'POST', path: ['skills', id, 'erase'], body: erasure }, options);
  }
}
