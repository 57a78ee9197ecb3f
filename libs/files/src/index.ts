// Reads skills' files from the journal, for the services that hand them out.
export { FileReader, type NamedContent } from './file-reader.js';
export { textOf } from './text.js';
