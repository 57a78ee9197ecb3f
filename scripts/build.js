import { bringUpToDate } from './up-to-date.js';

await bringUpToDate();
