export { projector } from './projector.module.js';
