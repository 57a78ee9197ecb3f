import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Skill } from '#client';
import { digestOf, type FileSkill, isSkillMd, latestOf, type Remark, writeSkillFile } from '#formats';
import { Failure, messageOf } from '../failure.js';
import type { Session } from '../session.js';
import { say } from '../terminal/output.js';
import type { FileOptions } from './options.js';
import { type Loaded, loadSkills } from './load.js';
import { isOwnOrShared, readPlace } from './place.js';
import { sameContent } from './provenance.js';
import { printResults, type Result, showSteps, tallyOf } from './results.js';
import { refused } from './step.js';
import { withProgress } from './with-progress.js';

export async function exportSkills(session: Session, dir: string, options: FileOptions): Promise<void> {
  const visible = await visibleSkills(session, options);
  const skills = visible.filter(({ origin }) => origin === 'custom');
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new Failure(`Cannot make the folder ${dir}: ${messageOf(error)}`);
  }
  const loaded = loadSkills([dir]);
  const results: Result[] = [];
  const seen = new Set<string>();
  const shared = new Set<string>();
  for (const { slug } of skills) (seen.has(slug) ? shared : seen).add(slug);

  await withProgress('Exporting', skills, async (skill) => {
    const sharesSlug = shared.has(skill.slug);
    // No slug starts with an underscore.
    const scopeFolder = skill.workspaceId === null ? `_${skill.scope}` : `_workspace-${skill.workspaceId}`;
    const path = join(dir, sharesSlug ? scopeFolder : '', skill.slug, 'SKILL.md');
    const present =
      loaded.find((it) => it.path === path) ?? loaded.find((it) => !sharesSlug && it.reading.slug === skill.slug);
    results.push(await exportOne(session, skill, present?.path ?? path, present, options));
  });

  if (options.json) printResults(results);
  else {
    showSteps(results, false);
    say(results.length > 0 ? `${tallyOf(results.map(({ status }) => status))}.` : 'There are no skills to export.');
  }
  if (shared.size > 0)
    say(
      'Skills that share a slug are in a folder for each scope. To sync, export one scope with --scope or --workspace.',
    );
  if (visible.some(({ origin }) => origin === 'marketplace'))
    say('Marketplace skills are left out. Fork one to export it.');
  if (results.some(({ status }) => status === 'refused')) process.exitCode = 1;
}

async function visibleSkills(session: Session, options: FileOptions): Promise<Skill[]> {
  if (options.scope ?? options.workspace) return [...(await readPlace(session, options)).skills.values()];
  const me = await session.client.me();
  return (await session.client.skills.list().all()).filter((skill) => isOwnOrShared(skill, me));
}

async function exportOne(
  session: Session,
  skill: Skill,
  path: string,
  present: Loaded | undefined,
  { overwrite }: FileOptions,
): Promise<Result> {
  const subject = { path, slug: skill.slug, skill, warnings: warnOfLabels(skill) };
  const conflict = (message: string) => refused(subject, { code: 'file_conflict', message });
  const file =
    present && !('faults' in present.reading) && present.reading.slug === skill.slug ? present.reading : undefined;
  const isExported = file?.base !== undefined;
  // Another tool's file says more than the skill does, such as which tools it may use.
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
    if (exists && readFileSync(path, 'utf8').replaceAll('\r\n', '\n') === text)
      return { status: 'unchanged', ...subject };
    writeWhole(path, text);
    return { status: exists ? 'updated' : 'created', ...subject };
  } catch (error) {
    return refused(subject, { code: 'unwritable', message: `It cannot be written: ${messageOf(error)}` });
  }
}

const matches = (file: FileSkill, skill: Skill) =>
  sameContent(latestOf(file).content, skill) && (file.enabled ?? skill.enabled) === skill.enabled;

/** Whether the file is still as it was exported, or was saved as some version since. */
async function isOnServer({ client }: Session, file: FileSkill, skill: Skill): Promise<boolean> {
  if (file.base === digestOf({ ...latestOf(file).content, enabled: file.enabled ?? true })) return true;
  return (await client.versions.list(skill.id).all()).some((version) => matches(file, version));
}

function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, text);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function warnOfLabels({ labels, version }: Skill): Remark[] {
  const names = Object.entries(labels).map(([label, number]) => `${label} (version ${number})`);
  const message = `The file holds version ${version}, without the labels ${names.join(', ')}. \`skillog backup\` keeps those`;
  return names.length > 0 ? [{ code: 'labels_left_out', line: 1, message }] : [];
}
