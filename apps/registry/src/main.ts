import { runRole } from '#server';
import { registry } from './registry.module.js';

await runRole(registry);
