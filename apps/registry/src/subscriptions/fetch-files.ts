import { hash } from 'node:crypto';
import { type FileEntry, invalidRequest } from '#api';
import { allFilesOf, fieldOfFile } from '#call';
import { type SkillogClient, SkillogError } from '#client';
import { type FileContents, filesNewIn, type Reconciliation } from '#domain';
import { checkForSecrets, checkOriginal } from '../files/check-files.js';

/**
 * Downloads the files of a followed skill that its copy here lacks, and checks them as an upload's
 * are. A `Refusal` is about this version alone, and any other error is worth another try.
 */
export async function fetchFiles(
  publisher: SkillogClient,
  { skillId, remote, copy }: Reconciliation['unfetched'][number],
  signal: AbortSignal,
): Promise<FileContents> {
  const { slug, version, content } = remote;
  // The imported SKILL.md is always fetched, because it is checked against the new content.
  const files = [...filesNewIn({ files: content.files }, copy), ...allFilesOf({ original: content.original })];
  const contents = new Map<string, Buffer>();
  for (const file of files) {
    if (contents.get(file.sha256)?.length === file.size) continue;
    contents.set(file.sha256, await verified(file, publisher.files.stream(skillId, file.path, { version, signal })));
  }
  await checkForSecrets(files, contents);
  checkOriginal(slug, content, contents);
  return contents;
}

async function verified({ path, size, sha256 }: FileEntry, download: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let received = 0;
  try {
    for await (const chunk of download) {
      chunks.push(chunk);
      if ((received += chunk.length) > size) break;
    }
  } catch (error) {
    const isGone = error instanceof SkillogError && ['not_found', 'erased'].includes(error.code);
    throw isGone ? invalidRequest(fieldOfFile(path), 'is not to be had from the publisher') : error;
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length === size && hash('sha256', bytes) === sha256) return bytes;
  throw invalidRequest(fieldOfFile(path), 'came with another size or hash than the publisher lists');
}
