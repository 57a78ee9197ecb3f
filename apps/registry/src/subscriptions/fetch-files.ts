import { invalidRequest } from '#api';
import { allFilesOf } from '#call';
import { type SkillogClient, SkillogError } from '#client';
import { type FileContents, filesNewIn, type UnfetchedSkill } from '#domain';
import { unpack, WrongArchive } from '#formats';
import { checkForSecrets, checkOriginal } from '../files/check-files.js';

/**
 * Downloads the files of a followed skill, and checks them as an upload's are. They come as one
 * archive, since a request for each would use up the rate limit of the publisher's key. A `Refusal`
 * is about this version alone, and any other error is worth another try.
 */
export async function fetchFiles(
  publisher: SkillogClient,
  { skillId, remote: { slug, version, content }, copy }: UnfetchedSkill,
  signal: AbortSignal,
): Promise<FileContents> {
  const contents = await unpack(publisher.files.archive(skillId, { version, signal }), allFilesOf(content)).catch(
    (error: unknown) => {
      if (error instanceof WrongArchive) throw invalidRequest('files', `came in an archive that ${error.message}`);
      const isGone = error instanceof SkillogError && ['not_found', 'erased'].includes(error.code);
      throw isGone ? invalidRequest('files', 'are not to be had from the publisher') : error;
    },
  );
  await checkForSecrets(filesNewIn(content, copy), contents);
  checkOriginal(slug, content, contents);
  return contents;
}
