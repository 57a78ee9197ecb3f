// Loaded before a measured process, to tell the bench on descriptor 3 what the process used.
import { writeSync } from 'node:fs';

process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
