// Reads text files: their bytes, and the rules of a .gitignore. It stands apart from #formats, whose
// parsers take long to load.
export { decodeText } from './decode-text.js';
export { IgnoreRules } from './ignore-rules.js';
