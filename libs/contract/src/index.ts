// A skill's contract is its `inputSchema`, its defaults and its `strict` flag. This library checks
// a contract when it is saved, validates each call's parameters against it, and describes it to
// LLMs and MCP clients. Users write the schemas, so the work that one can cause is always bounded.
export { adviseOnContract } from './advice.js';
export { breakingChanges } from './breaking.js';
export { checkContract } from './check.js';
export { type Contract, declaredProperties, defaultsOf, type Parameters, parametersOf } from './contract.js';
export { type TextArgument, textArgumentsOf } from './inputs.js';
export { isList, isObject, pathTo } from './json.js';
export { canMatchEmpty, compilePattern, isPatternFault, sizeOfPattern } from './patterns.js';
export { resolveParams } from './resolve.js';
export { MAX_FAULTS, memoize } from './schema.js';
export { type OfferedSkill, toolsOf } from './tools/definitions.js';
export { paramsOfToolInput, slugOfTool } from './tools/names.js';
