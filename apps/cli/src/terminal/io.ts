import type { Readable, Writable } from 'node:stream';
import type { WriteStream } from 'node:tty';

type Output = Writable & Partial<Pick<WriteStream, 'isTTY' | 'columns' | 'hasColors'>>;

/** The parts of `process` that a command uses. A test passes its own, and so needs no process. */
export interface Io {
  env: NodeJS.ProcessEnv;
  stdin: Readable & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
  exitCode?: number | string | null;
}

/** The streams, variables and exit code of the command that is running. */
export let io: Io = process;

/**
 * Runs `command` with `given` as `io`. Only one command may run at a time, because commands also
 * share the process's working folder, from which they resolve relative paths.
 */
export async function withIo(given: Io, command: () => Promise<void>): Promise<void> {
  const earlier = io;
  io = given;
  try {
    await command();
  } finally {
    io = earlier;
  }
}
