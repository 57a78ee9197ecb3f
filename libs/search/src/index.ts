export { Query, type SkillText } from './query.js';
export { SkillIndex } from './skill-index.js';
