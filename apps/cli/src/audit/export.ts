import { StringDecoder } from 'node:string_decoder';
import type { SkillogClient } from '#client';
import { NotAnExport, Verifier } from '#journal';
import { Failure } from '../terminal/failure.js';
import { inertText } from '../terminal/escape.js';
import { io } from '../terminal/io.js';
import { startProgress } from '../terminal/progress.js';

const DISCARD = 'Do not keep what was written. Export again.';

/** A proxy can end a broken download as if it were whole, so it is verified against a head from just before. */
export async function exportRecords(client: SkillogClient): Promise<void> {
  const { stdout } = io;
  const verifier = new Verifier((await client.audit.head()).hash);
  const decoder = new StringDecoder();
  const progress = startProgress('Bytes exported');
  let bytes = 0;
  try {
    for await (const chunk of client.audit.export()) {
      const shown = stdout.isTTY ? inertText(decoder.write(chunk)) : chunk;
      // The handler on standard output reports a failed write.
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
