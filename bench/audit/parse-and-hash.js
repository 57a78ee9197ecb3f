// The least that any reader of an export does: split it into lines, and hash and parse each.
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

let rest = Buffer.alloc(0);
for await (const chunk of createReadStream(process.argv[2], { highWaterMark: 256 * 1024 })) {
  let start = 0;
  for (let end; (end = chunk.indexOf(10, start)) !== -1; start = end + 1) {
    const line = start === 0 ? Buffer.concat([rest, chunk.subarray(0, end)]) : chunk.subarray(start, end);
    hash('sha256', line);
    JSON.parse(line.toString());
  }
  rest = start === 0 ? Buffer.concat([rest, chunk]) : chunk.subarray(start);
}
