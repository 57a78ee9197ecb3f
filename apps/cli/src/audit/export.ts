import { StringDecoder } from 'node:string_decoder';
import type { SkillogClient } from '#client';
import { NotAnExport, Verifier } from '#journal';
import { Failure, inertText } from '../terminal/output.js';
import { io } from '../terminal/io.js';
import { startProgress } from '../terminal/progress.js';

const DISCARD = 'Do not keep what was written. Export again.';

/** Streams the export and verifies it, since a proxy can end a broken download as if complete. */
export async function exportRecords(client: SkillogClient): Promise<void> {
  const { stdout } = io;
  const verifier = new Verifier((await client.audit.head()).hash);
  const decoder = new StringDecoder();
  const progress = startProgress('Bytes exported');
  let bytes = 0;
  try {
    for await (const chunk of client.audit.export()) {
      const shown = stdout.isTTY ? inertText(decoder.write(chunk)) : chunk;
      // A failed write is reported by the error handler of standard output, so this only stops.
      if (await new Promise((written) => stdout.write(shown, written))) return;
      verifier.push(chunk);
      if (!stdout.isTTY) progress.update((bytes += chunk.length));
    }
    const result = verifier.end();
    if (!result.ok) throw new Failure('The download is incomplete or damaged.', result.message, DISCARD);
  } catch (error) {
    throw error instanceof NotAnExport ? new Failure('The download is incomplete or damaged.', DISCARD) : error;
  } finally {
    progress.finish();
  }
}
