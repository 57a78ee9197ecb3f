import { hash } from 'node:crypto';
import type { Answer, Http } from './http.js';

type Contents = Record<string, string | Buffer>;

export const entryOf = (path: string, content: string | Buffer) => ({
  path,
  size: Buffer.byteLength(content),
  sha256: hash('sha256', content),
  executable: path.endsWith('.sh'),
});

export const entriesOf = (files: Contents) => Object.entries(files).map(([path, content]) => entryOf(path, content));

export function formOf(body: object, contents: (string | Buffer)[]) {
  const form = new FormData();
  form.append('skill', JSON.stringify(body));
  for (const content of contents) form.append('file', new Blob([content]));
  return form;
}

/** Creates a skill with these files, or replaces the files of the skill `id`. `body` may list others. */
export function upload(author: Http, body: object, files: Contents, id?: string): Promise<Answer> {
  const form = formOf({ files: entriesOf(files), ...body }, Object.values(files));
  return id ? author.patch(`/api/skills/${id}`, form) : author.post('/api/skills', form);
}

/** The hash of a file as this caller downloads it, or the status of the refusal. */
export async function downloaded({ url, key }: Http, id: string, path: string, version?: number) {
  const query = version === undefined ? '' : `?version=${version}`;
  const address = `${url}/api/skills/${id}/files/${path.split('/').map(encodeURIComponent).join('/')}${query}`;
  const response = await fetch(address, { headers: { authorization: `Bearer ${key}` } });
  const bytes = Buffer.from(await response.arrayBuffer());
  return response.ok ? hash('sha256', bytes) : response.status;
}

export const sha256 = (content: string | Buffer) => hash('sha256', content);
