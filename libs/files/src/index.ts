// Reads skills' files from the journal, for the services that hand them out.
export { FileReader } from './file-reader.js';
export { textOf } from './text.js';
export { type NamedContent, VersionCache } from './version-cache.js';
