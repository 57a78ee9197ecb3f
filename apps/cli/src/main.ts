import { Failure, messageOf } from './terminal/failure.js';
import { program } from './program.js';
import { ignoreClosedPipes, say } from './terminal/output.js';

ignoreClosedPipes();
try {
  await program.parseAsync();
} catch (error) {
  say(`error: ${messageOf(error)}`, ...(error instanceof Failure ? error.advice : []));
  process.exitCode = 1;
}
