#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('../dist/apps/cli/src/main.js', import.meta.url);

if (existsSync(main)) {
  await import(main.href);
} else {
  console.error('Skillog is not built yet. Run `npm install` and `npm run build` in its folder.');
  process.exitCode = 1;
}
