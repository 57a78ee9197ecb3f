export { type Compiled, Compiler, MAX_PROMPT_BYTES } from './compiler.js';
export { defusedForm } from './defuse.js';
export { wrap } from './envelope.js';
export { lineCounter } from './lines.js';
export { findMarkers, type Marker } from './markers.js';
export * from './slash/index.js';
export {
  escapeTemplate,
  isPlaceholderName,
  parseTemplate,
  type Part,
  type Piece,
  placeholdersOf,
  staticTextOf,
  writeTemplate,
} from './syntax.js';
