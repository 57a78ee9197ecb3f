export { adviseOnContract } from './advice.js';
export { checkContract } from './check.js';
export type { Contract } from './contract.js';
export { declaredProperties, type Parameters, parametersOf } from './parameters.js';
export { resolveParams } from './resolve.js';
