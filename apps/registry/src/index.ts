export { registry } from './registry.module.js';
