import type * as api from '#api';
import type { RequestOptions } from '../options.js';
import { Area } from '../transport.js';

type FileOptions = api.VersionQuery & RequestOptions;

/** Each method takes a skill's id, and reads its latest version unless `version` names another. */
export class Files extends Area {
  /** What an install writes: SKILL.md, and the files beside it. */
  list(id: string, { version, signal }: FileOptions = {}): Promise<api.Folder> {
    return this.transport.read('GET /api/skills/:id/files', { id, query: { version } }, { signal });
  }

  /** The bytes of one of the files that `list` gives. */
  async read(id: string, path: string, { version, signal }: FileOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const input = { id, path, query: { version } };
    const file = this.transport.download('GET /api/skills/:id/files/*path', input, 'application/octet-stream', {
      signal,
    });
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for await (const chunk of file) chunks.push(chunk.slice());
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  }

  /** The whole folder as a .tar.gz, in pieces. */
  archive(id: string, { version, signal }: FileOptions = {}): AsyncGenerator<Uint8Array> {
    const input = { id, query: { version } };
    return this.transport.download('GET /api/skills/:id/archive', input, 'application/gzip', { signal });
  }
}
