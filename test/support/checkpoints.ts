import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Http, listAll } from './http.js';

/** The files of a data folder that are computed from the journal. */
export const derivedFiles = (data: string) =>
  existsSync(data) ? readdirSync(data).filter((name) => /\.checkpoint$|^history\./.test(name)) : [];

/** `place` is a fraction of the file's length. */
export const HARMS: Record<string, (path: string, place: number) => void> = {
  deleted: (path) => rmSync(path),
  cut: (path, place) => truncateSync(path, Math.floor(statSync(path).size * place)),
  overwritten: (path) => writeFileSync(path, 'rubbish'.repeat(10_000)),
  flipped(path, place) {
    const bytes = readFileSync(path);
    bytes[Math.floor(bytes.length * place)] ^= 1;
    writeFileSync(path, bytes);
  },
};

/** How often the text stands in the folder, in UTF-8 or in the UTF-16 that V8 may write. */
export function copiesIn(data: string, text: string) {
  const files = readdirSync(data).map((name) => readFileSync(join(data, name), 'latin1'));
  const forms = [text, Buffer.from(text, 'utf16le').toString('latin1')];
  return files.flatMap((file) => forms.flatMap((form) => file.split(form).slice(1))).length;
}

/** What a server's start has done: the projections that it replayed, and the records that it read. */
export async function startOf(server: { operator: Http }) {
  const { text } = await server.operator.get('/metrics');
  const replayed = Array.from(text.matchAll(/^skillog_replays_total\{projection="(.+)"\}/gm), ([, name]) => name);
  const counts = text.matchAll(/^skillog_journal_records_total\{role="(\w+)".*\} (\d+)/gm);
  const read = {};
  for (const [, role, count] of counts) read[role] = (read[role] ?? 0) + Number(count);
  return { replayed: replayed.sort(), read };
}

/** Every answer that depends on a projection, for one org. */
export async function answersOf(admin: Http) {
  const answers = {};
  async function ask(path: string) {
    const { status, text } = await admin.get(`/api/${path}`);
    // A key's last use comes from no projection, and these very requests change it.
    answers[path] = `${status} ${text.replaceAll(/,"lastUsedAt":(null|"[^"]*")/g, '')}`;
    return status;
  }
  if ((await ask('audit/head')) !== 200) return answers;
  const lists = ['skills', 'skills?deleted=true', 'skills?asOf=20', 'members', 'keys', 'workspaces', 'events', 'feed'];
  const paths = [...lists.map((list) => `${list}${list.includes('?') ? '&' : '?'}limit=1000`), 'feed?view=published'];
  await Promise.all(
    [...paths, 'audit/export', 'quota', 'dlp/policy', 'workspaces/general/palette', 'reviews', 'review-rules'].map(ask),
  );

  const events = await listAll(admin, '/api/events?type=SkillCreated');
  for (const { data } of events) {
    await ask(`skills/${data.skillId}/versions?limit=1000`);
    for (const version of [2, 3, 4, 5]) await ask(`skills/${data.skillId}/files/file?version=${version}`);
    for (const command of [`/${data.slug} hi`, `/${data.slug}@beta hi`]) {
      const { status, body } = await admin.invoke(command);
      answers[command] = [status, body.kind, body.skill, body.prompt, body.stale];
    }
  }
  return answers;
}
