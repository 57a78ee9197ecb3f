import { createReadStream } from 'node:fs';
import { decodeText } from './decode-text.js';
import { Failure, messageOf } from '../terminal/failure.js';
import { io } from '../terminal/io.js';
import { say } from '../terminal/output.js';

/** No request may be larger, so there is no use in reading on. */
const MAX_INPUT_MIB = 2;

/** Reads a text file, or standard input for `-`. A byte-order mark is dropped, and every line ends in LF. */
export async function readText(path: string): Promise<string> {
  const name = path === '-' ? 'standard input' : path;
  const text = decodeText(await readBytes(path, name));
  if (text !== undefined) return text.replace(/\r\n?/g, '\n');
  throw new Failure(`Cannot read ${name}: it is not UTF-8 text.`, 'Save it with the encoding UTF-8 and try again.');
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
