export { type KeyContext, NO_KEY } from './detector.js';
export { secretKindOfKey } from './detectors/secret-names.js';
export { findCredentials } from './find-credentials.js';
export type { Finding } from './finding.js';
export {
  hasMaskShape,
  LITERAL,
  maskShapesIn,
  masksIn,
  MAX_SHAPE_LENGTH,
  type Originals,
  typeOf,
  unmask,
} from './mask.js';
export { Masker } from './masker.js';
export { contextOfKey, contextUnder } from './parameter-texts.js';
export { checkPolicy, DEFAULT_POLICY, RECOGNIZED_TYPES } from './policy.js';
export { type Recognized, recognizedTypesOf, type Unrecognized } from './recognition.js';
export { scan } from './scan.js';
export { parseSealKeys, Sealer } from './sealer.js';
export { WORD_CHARACTER } from './word-edges.js';
export { OverLimit, REQUEST_LIMITS, type WorkLimits, Workload } from './workload.js';
