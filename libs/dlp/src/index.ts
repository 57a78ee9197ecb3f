// Data loss prevention (DLP): finds sensitive values in text, and replaces them with masks such as
// `[EMAIL_1]`. `Masker` masks one request. For each text, `scan.ts` normalizes it, runs the
// detectors and the org's own rules, and maps their findings back to the original offsets. `Sealer`
// then encrypts the originals, so that the caller can keep them and Skillog need not.
export { WORD_CHARACTER } from './characters.js';
export { type KeyContext, NO_KEY } from './detector.js';
export { findCredentials } from './detectors/secret.js';
export { secretKindOfKey } from './detectors/secret-names.js';
export type { Finding } from './finding.js';
export {
  hasMaskShape,
  LITERAL,
  maskShapesIn,
  masksIn,
  MAX_SHAPE_LENGTH,
  type Originals,
  typeOf,
  unknownMasksIn,
  unmask,
} from './mask.js';
export { Masker } from './masker.js';
export { contextOfKey, contextUnder } from './parameter-texts.js';
export { checkPolicy, DEFAULT_POLICY, RECOGNIZED_TYPES } from './policy.js';
export { type Recognized, recognizedTypesOf, type Unrecognized } from './recognition.js';
export { findSecrets, scan } from './scan.js';
export { parseSealKeys, Sealer } from './sealer.js';
export { OverLimit, REQUEST_LIMITS, type WorkLimits, Workload } from './workload.js';
