export { type Archive, archiveOf } from './archive.js';
export { atSlug, duplicateFault, faultsOf, reservedFault, warningsOf } from './check.js';
export {
  type Diagnostic,
  type FileSkill,
  type FileVersion,
  latestOf,
  type ReadFailure,
  type ReadResult,
  type SkillFile,
} from './file-skill.js';
export { isCommandsFolder, isPartial, isSkillMd } from './naming.js';
export { abbreviateList } from './source-text.js';
export { REMARKS_KEY, tagsIn } from './kept-fields.js';
export { digestOf, listedDescription } from './own/layout.js';
export { writeSkillFile } from './own/write.js';
export { type Format, formatByName, FORMATS, looksLikePrompts, readSkillFile } from './read.js';
export { resolveSlugConflicts } from './slugs.js';
export { statesContent, whyAgentsMaySkip, whyNotOriginal } from './original.js';
export { agentFrontMatterOf, writeDocument, writeSkillMd } from './skill-md.js';
export { unpack, WrongArchive } from './unpack.js';
