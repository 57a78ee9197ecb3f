import { run } from './program.js';
import { ignoreClosedPipes } from './terminal/output.js';

ignoreClosedPipes();
await run(process.argv.slice(2), process);
