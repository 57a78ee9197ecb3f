import { runRole } from '#server';
import { invocation } from './invocation.module.js';

await runRole(invocation);
