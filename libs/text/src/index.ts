// Turns a file's bytes into text. It stands apart from #formats, whose parsers take long to load.
export { decodeText } from './decode-text.js';
