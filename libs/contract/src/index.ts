export { adviseOnContract } from './advice.js';
export { breakingChanges } from './breaking.js';
export { checkContract } from './check.js';
export type { Contract } from './contract.js';
export { isList, isObject } from './json.js';
export { canMatchEmpty, compilePattern, isPatternFault, sizeOfPattern } from './linear-pattern.js';
export { pathTo } from './path.js';
export { declaredProperties, type Parameters, parametersOf } from './parameters.js';
export { resolveParams } from './resolve.js';
