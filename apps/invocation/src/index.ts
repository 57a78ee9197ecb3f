export { InvocationModule } from './invocation.module.js';
export { CONSISTENCIES, type Consistency, type ModelServer, type RecognizerService } from './options.js';
