// Combines the contract, masking and template libraries: `checkContent` decides whether a skill may
// be saved, and `runCall` validates, masks, compiles and wraps one call.
export { type CalledSkill, calledSkillOf, type CallInput, type CallResult, previewCall, runCall } from './call.js';
export { adviseOn, checkContent, checkSecrets, refuseIfAny } from './content.js';
export { MAX_DESCRIPTION_CHARACTERS, MAX_NAME_CHARACTERS, MAX_TEMPLATE_BYTES } from './content.js';
export { allFilesOf, faultOfPath, fieldOfFile, fileFaults } from './files.js';
export { frontMatterValue, isForPeopleOnly } from './front-matter.js';
export { secretsInFile } from './file-secrets.js';
