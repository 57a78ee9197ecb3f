export { InvocationModule } from './invocation.module.js';
export { CONSISTENCIES, type Consistency } from './options.js';
