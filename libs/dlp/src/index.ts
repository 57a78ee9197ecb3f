export { findCredentials } from './find-credentials.js';
export type { Finding } from './finding.js';
export { hasMaskShape, masksIn, type Originals, unmask } from './mask.js';
export { Masker } from './masker.js';
export { checkPolicy, DEFAULT_POLICY } from './policy.js';
export { scan } from './scan.js';
export { parseSealKeys, Sealer } from './sealer.js';
