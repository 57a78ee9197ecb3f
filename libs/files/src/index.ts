// Reads skills' files from the journal, for the services that hand them out.
export { type Archive, archiveOf } from './archive.js';
export { FileReader, type NamedContent } from './file-reader.js';
export { textOf } from './text.js';
