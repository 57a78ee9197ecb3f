import { createReadStream } from 'node:fs';
import { messageOf } from '#server/config';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';

/** The server accepts no larger request, so reading stops here. */
const MAX_INPUT_MIB = 2;

/** Reads a text file, or standard input for `-`, as `decodeText` describes. */
export async function readText(path: string): Promise<string> {
  const name = path === '-' ? 'standard input' : path;
  // The decoder is loaded here because most commands read no file, and start faster without it.
  const { decodeText } = await import('#text');
  const text = decodeText(await readBytes(path, name));
  if (typeof text === 'string') return text;
  const problem = `Cannot read ${name}: it is not UTF-8 text. It has ${text.cause}.`;
  throw new Failure(problem, 'Save it with the encoding UTF-8 and try again.');
}

async function readBytes(path: string, name: string): Promise<Buffer> {
  if (path === '-' && io.stdin.isTTY) say('Type the text, then press Ctrl-D.');
  const source: AsyncIterable<Buffer> = path === '-' ? io.stdin : createReadStream(path);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source) {
      size += chunk.length;
      if (size > MAX_INPUT_MIB * 2 ** 20) throw new Error(`it is over the limit of ${MAX_INPUT_MIB} MiB.`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Failure(`Cannot read ${name}: ${messageOf(error)}`);
  }
  return Buffer.concat(chunks);
}

/**
 * A secret that was given, or else standard input, which `-` also names. A terminal is not read
 * unless asked for, because the secret would show as it is typed.
 */
export async function readSecret(given = ''): Promise<string> {
  return (given === '-' || (given === '' && !io.stdin.isTTY) ? await readText('-') : given).trim();
}
