import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseDocument } from 'yaml';
import type { Skill } from '#client';
import { isObject } from '#contract';
import { unknownContentIn } from '#domain';
import { type Diagnostic, type FileSkill, isSkillMd, latestOf, writeSkillFile } from '#formats';
import { messageOf } from '#server/config';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { decodeText } from '#formats';
import { type LoadedSkill, loadSkills } from './load.js';
import type { ExportOptions, FileOptions } from './options.js';
import { sameContent } from './provenance.js';
import { countByStatus, printResults, type Result, showSteps } from './results.js';
import { sourceFor } from './source.js';
import { refused } from './step.js';
import { isOwnOrShared, readTarget } from './target.js';

export async function exportSkills(session: Session, dir: string, options: ExportOptions): Promise<void> {
  const visible = await visibleSkills(session, options);
  const asked = askedFor(visible, options.slug);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new Failure(`Cannot make the folder ${dir}: ${messageOf(error)}`);
  }
  const source = sourceFor(dir, options.source).name;
  // In a synced folder, other sources' skills are left out. Each later sync would refuse them.
  const isSynced = options.slug === undefined && visible.some(({ syncSource }) => syncSource === source);
  const skills = asked.filter(({ syncSource = source }) => !isSynced || syncSource === source);
  const loaded = loadSkills([dir]);
  const results: Result[] = [];
  const seen = new Set<string>();
  const shared = new Set<string>();
  for (const { slug } of skills) (seen.has(slug) ? shared : seen).add(slug);

  await withProgress('Exporting', skills, async (skill) => {
    const sharesSlug = shared.has(skill.slug);
    // The underscore keeps these folders apart from slugs, which cannot start with one.
    const scopeFolder = skill.workspaceId === null ? `_${skill.scope}` : `_workspace-${skill.workspaceId}`;
    const path = join(dir, sharesSlug ? scopeFolder : '', skill.slug, 'SKILL.md');
    const existing =
      loaded.find((it) => it.path === path) ?? loaded.find((it) => !sharesSlug && it.parsed.slug === skill.slug);
    results.push(await exportOne(session, skill, existing?.path ?? path, existing, options));
  });

  if (options.json) printResults(results);
  else {
    showSteps(results, false);
    say(results.length > 0 ? `${countByStatus(results)}.` : 'There are no skills to export.');
  }
  if (shared.size > 0)
    say(
      'Skills that share a slug are in a folder for each scope. To sync, export one scope with --scope or --workspace.',
    );
  if (skills.length < asked.length)
    say(`This folder is the source ${source}, so other sources' skills are left out. Name one with --slug.`);
  if (options.slug === undefined && visible.some(({ origin }) => origin === 'marketplace'))
    say('Marketplace skills are left out. Fork one to export it.');
  if (results.some(({ status }) => status === 'refused')) io.exitCode = 1;
}

async function visibleSkills(session: Session, options: FileOptions): Promise<Skill[]> {
  if (options.scope ?? options.workspace) return [...(await readTarget(session, options)).skills.values()];
  const me = await session.client.me();
  return (await session.client.skills.list().all()).filter((skill) => isOwnOrShared(skill, me));
}

function askedFor(visible: Skill[], slugs: string[] | undefined): Skill[] {
  const custom = visible.filter(({ origin }) => origin === 'custom');
  const missing = slugs?.find((slug) => !custom.some((skill) => skill.slug === slug));
  if (missing !== undefined) throw new Failure(`There is no custom skill /${missing} to export. Check the scope.`);
  return custom.filter(({ slug }) => slugs?.includes(slug) ?? true);
}

async function exportOne(
  session: Session,
  skill: Skill,
  path: string,
  existing: LoadedSkill | undefined,
  { overwrite }: FileOptions,
): Promise<Result> {
  const subject = { path, slug: skill.slug, skill, warnings: warnOfLabels(skill) };
  const unknown = unknownContentIn(skill).join(', ');
  if (unknown)
    return refused(subject, { code: 'unknown_fields', message: `A file would lose its ${unknown}. Upgrade Skillog` });
  const conflict = (message: string) => refused(subject, { code: 'file_conflict', message });
  const file =
    existing && !('faults' in existing.parsed) && existing.parsed.slug === skill.slug ? existing.parsed : undefined;
  const isExported = file?.base !== undefined;
  // A matching file in another tool's format is kept, as it may hold more, such as allowed tools.
  if (file && !isExported && matches(file, skill)) return { status: 'unchanged', ...subject };
  if (!isSkillMd(basename(path)))
    return conflict('This file has the slug, with other content. Edit it, or remove it and export again');

  const exists = existsSync(path);
  if (exists && !overwrite && !(isExported && (await isOnServer(session, file, skill)))) {
    return conflict(
      'This file has content that the server lacks. Sync it or move it away first, or discard it with --overwrite',
    );
  }
  try {
    const text = writeSkillFile(skill);
    const old = exists ? decodeText(readFileSync(path)) : '';
    if (old === text) return { status: 'unchanged', ...subject };
    if (file && !overwrite && typeof old === 'string' && hasExtraFrontMatter(old)) {
      if (matches(file, skill)) return { status: 'unchanged', ...subject };
      return conflict('Its front matter has keys or comments of its own. Edit it, or discard them with --overwrite');
    }
    writeAtomically(path, text);
    return { status: exists ? 'updated' : 'created', ...subject };
  } catch (error) {
    return refused(subject, { code: 'unwritable', message: `It cannot be written: ${messageOf(error)}` });
  }
}

const matches = (file: FileSkill, skill: Skill) =>
  sameContent(latestOf(file).content, skill) && (file.enabled ?? skill.enabled) === skill.enabled;

/** Whether a version of the skill has the file's content, so that overwriting loses nothing. */
async function isOnServer({ client }: Session, file: FileSkill, skill: Skill): Promise<boolean> {
  if (matches(file, skill)) return true;
  return (await client.versions.list(skill.id).all()).some((version) => matches(file, version));
}

/** Whether the front matter has comments or keys, such as `license`, that an export would drop. */
function hasExtraFrontMatter(text: string): boolean {
  const head = /^---[ \t]*\n(.*?)^---/ms.exec(text)?.[1] ?? '';
  const document = parseDocument(head, { logLevel: 'error' });
  const fields: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  if (!isObject(fields) || !isObject(fields.metadata)) return true;
  const keys = [...Object.keys(fields), ...Object.keys(fields.metadata)];
  return /^\s*#/m.test(head) || keys.some((key) => !/^(name|description|metadata|skillog(-.*)?)$/.test(key));
}

function writeAtomically(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(temporary, text);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function warnOfLabels({ labels, version }: Skill): Diagnostic[] {
  const names = Object.entries(labels).map(([label, number]) => `${label} (version ${number})`);
  const message = `The file holds version ${version}, without the labels ${names.join(', ')}. \`skillog backup\` keeps those`;
  return names.length > 0 ? [{ code: 'labels_left_out', line: 1, message }] : [];
}
