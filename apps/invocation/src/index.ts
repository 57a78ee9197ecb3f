export { InvocationModule } from './invocation.module.js';
export { CONSISTENCIES, type Consistency, type ModelServer } from './options.js';
