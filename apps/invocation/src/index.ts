export { invocation } from './invocation.module.js';
