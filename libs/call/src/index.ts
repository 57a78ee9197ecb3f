export { type CalledSkill, type CallInput, type CallResult, previewCall, runCall } from './call.js';
export { adviseOn, checkContent } from './content.js';
export { MAX_DESCRIPTION_CHARACTERS, MAX_NAME_CHARACTERS, MAX_TEMPLATE_BYTES } from './limits.js';
export { checkSecrets } from './secrets.js';
