import { runRole } from '#server';
import { projector } from './projector.module.js';

await runRole(projector);
