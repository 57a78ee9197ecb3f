import { createReadStream, statSync } from 'node:fs';
import { type AuditResult, NotAnExport, type RecordListener, type Verified, Verifier } from '#journal';
import { io } from '../terminal/io.js';
import { count, Failure, inertLine, printJson, say } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';

const CHUNK_BYTES = 256 * 1024;

export interface VerifyOptions {
  json?: boolean;
  head?: string;
}

/** Fails unless the file is intact. With `json`, tampering is described on standard output too. */
export async function verifyFile(path: string, options: VerifyOptions, onRecord?: RecordListener): Promise<Verified> {
  const name = path === '-' ? 'standard input' : path;
  const result = await streamInto(path, new Verifier(options.head, onRecord)).catch((error: unknown) => {
    if (error instanceof NotAnExport) throw new Failure(`Cannot verify ${name}: ${error.message}`);
    throw error instanceof Error && 'syscall' in error ? new Failure(`Cannot read ${name}: ${error.message}`) : error;
  });
  if (result.ok) return result;
  if (options.json) printJson(result);
  throw new Failure(result.message);
}

async function streamInto(path: string, verifier: Verifier): Promise<AuditResult> {
  const isStdin = path === '-';
  if (isStdin && io.stdin.isTTY) say('Paste the export, then press Ctrl-D.');
  const progress = isStdin ? startProgress('Bytes verified') : startProgress('Verifying', statSync(path).size);
  const chunks: AsyncIterable<Buffer> = isStdin ? io.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      verifier.push(chunk);
      progress.update((bytes += chunk.length));
    }
    return verifier.end();
  } finally {
    progress.finish();
  }
}

/** Says what the verification has proved, and what it has not. */
export function describeProof({ org, commits, events, proved, erased, erasedAfterHead }: Verified): string[] {
  const counts = [count(commits, 'commit'), count(events, 'event'), count(erased, 'erased body', 'erased bodies')];
  const lines = [`The chain of the org "${inertLine(org)}" is intact: ${counts.join(', ')}.`];
  if (proved === 0) lines.push('The end is unproved: without --head, a file that was cut off or rewritten passes too.');
  else if (proved === commits) lines.push('The head proves all of it.');
  else
    lines.push(`The head proves it up to commit ${proved}. Unproved: ${count(commits - proved, 'commit')} after it.`);
  if (erasedAfterHead > 0) {
    lines.push(`So is the erasure of ${count(erasedAfterHead, 'body', 'bodies')}, which a newer head would prove.`);
  }
  return lines;
}
