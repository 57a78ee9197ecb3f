// Parses templates and slash commands, fills a template's placeholders, and wraps the prompt as
// untrusted data. A marker is text that an LLM reads as structure, such as `<tool_call>`. If a
// value brings one into the prompt, the compiler defuses it by inserting a character.
export { type Compiled, Compiler, MAX_PROMPT_BYTES } from './compiler.js';
export { wrap } from './envelope.js';
export { defusedForm, findMarkers, type Marker } from './markers.js';
export * from './syntax.js';
export * from './slash/index.js';
