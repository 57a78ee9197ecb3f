export * from './building-blocks.js';
export * from './call.js';
export * from './dlp.js';
export * from './history.js';
export * from './org.js';
export * from './refusal.js';
export * from './skill.js';
export * from './subscription.js';
