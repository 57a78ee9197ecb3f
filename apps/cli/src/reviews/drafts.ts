import { servedVersion, type Skill } from '#client';
import { sameContent } from '../files/content.js';

/**
 * The numbers of the versions that are newer than the one which callers get, and have other content.
 * So a version that only changed a setting is no draft. `versions` must hold the served one.
 */
export function draftsAmong(versions: Skill[], skill: Skill): Set<number> {
  const served = versions.find(({ version }) => version === servedVersion(skill));
  const drafts = versions.filter((it) => !served || (it.version > served.version && !sameContent(it, served)));
  return new Set(drafts.map(({ version }) => version));
}
