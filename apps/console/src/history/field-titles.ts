export { fieldTitle as titleOf } from '#client';
