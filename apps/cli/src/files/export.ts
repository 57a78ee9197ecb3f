import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SKILL_MD } from '#api';
import { isUnderRule, servedVersion, type Skill, SkillogError } from '#client';
import { LIVE, unknownContentIn } from '#domain';
import { abbreviateList, type Diagnostic, isSkillMd } from '#formats';
import { messageOf } from '#server/config';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { isContentOf } from './content.js';
import { ExportRecords } from './export-record.js';
import { type ExportRun, SkillExport } from './export-skill.js';
import { type LoadedSkill, loadSkills } from './load.js';
import type { ExportOptions, FileOptions } from './options.js';
import { countByStatus, printResults, type Result, showSteps } from './results.js';
import { FolderFault } from './skill-folder.js';
import { sourceFor } from './source.js';
import { refused } from './step.js';
import { isOwnOrShared, meUnlessService, readTarget } from './target.js';

export async function exportSkills(session: Session, dir: string, options: ExportOptions): Promise<void> {
  const visible = await visibleSkills(session, options);
  const named = askedFor(visible, options.slug);
  const asked = withLabel(named, options);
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
  const unapproved: string[] = [];
  const seen = new Set<string>();
  const shared = new Set<string>();
  for (const { slug } of skills) (seen.has(slug) ? shared : seen).add(slug);

  const run = { client: session.user, dir, records: new ExportRecords(), overwrite: options.overwrite ?? false };
  const byFolder = new Map(loaded.filter(({ path }) => isSkillMd(basename(path))).map((it) => [dirname(it.path), it]));
  const bySlug = new Map(loaded.toReversed().map((it) => [it.parsed.slug, it]));
  try {
    await withProgress('Exporting', skills, async (skill) => {
      const sharesSlug = shared.has(skill.slug);
      // The underscore keeps these folders apart from slugs, which cannot start with one.
      const scopeFolder = skill.workspaceId === null ? `_${skill.scope}` : `_workspace-${skill.workspaceId}`;
      const folder = join(dir, sharesSlug ? scopeFolder : '', skill.slug);
      const existing = byFolder.get(folder) ?? (sharesSlug ? undefined : bySlug.get(skill.slug));
      const path = existing?.path ?? join(folder, SKILL_MD);
      const version = versionToExport(skill, source, existing, options);
      if (version === undefined) {
        unapproved.push(`/${skill.slug}`);
        return;
      }
      const result = await exportOne(run, skill, version, path, existing);
      if (result.status !== 'refused') result.warnings.unshift(...warnOfLabels(skill, version, options));
      results.push(result);
    });
  } finally {
    run.records.save();
  }

  if (options.json) printResults(results);
  else {
    showSteps(results, false);
    say(results.length > 0 ? `${countByStatus(results)}.` : 'There are no skills to export.');
  }
  if (shared.size > 0)
    say(
      'Skills that share a slug are in a folder for each scope. To sync, export one scope with --scope or --workspace.',
    );
  if (unapproved.length > 0) {
    say(`These have no approved version, and are left out unless you give --latest: ${abbreviateList(unapproved)}`);
    if (options.slug !== undefined) io.exitCode = 1;
  }
  if (asked.length < named.length) say(`Skills without that label are left out: ${named.length - asked.length}.`);
  if (skills.length < asked.length)
    say(`This folder is the source ${source}, so other sources' skills are left out. Name one with --slug.`);
  if (options.slug === undefined && visible.some(({ origin }) => origin === 'marketplace'))
    say('Marketplace skills are left out. Fork one to export it.');
  if (results.some(({ status }) => status === 'refused')) io.exitCode = 1;
}

async function visibleSkills(session: Session, options: FileOptions): Promise<Skill[]> {
  if (options.scope ?? options.workspace) return [...(await readTarget(session, options)).skills.values()];
  const me = await meUnlessService(session);
  return (await session.user.skills.list().all()).filter((skill) => isOwnOrShared(skill, me));
}

function askedFor(visible: Skill[], slugs: string[] | undefined): Skill[] {
  const custom = visible.filter(({ origin }) => origin === 'custom');
  const missing = slugs?.find((slug) => !custom.some((skill) => skill.slug === slug));
  if (missing !== undefined) throw new Failure(`There is no custom skill /${missing} to export. Check the scope.`);
  return custom.filter(({ slug }) => slugs?.includes(slug) ?? true);
}

/** `live` stands for the version that callers get, whether or not the skill has that label. */
function withLabel(skills: Skill[], { label = LIVE, slug }: ExportOptions): Skill[] {
  const hasIt = ({ labels }: Skill) => label === LIVE || Object.hasOwn(labels, label);
  const labelled = skills.filter(hasIt);
  const lacking = slug?.find((it) => !labelled.some((skill) => skill.slug === it));
  if (lacking !== undefined) throw new Failure(`/${lacking} has no label "${label}".`);
  if (labelled.length === 0 && skills.length > 0) throw new Failure(`No skill to export has the label "${label}".`);
  return labelled;
}

/**
 * By default it is the version that callers get, if they get one. But a sync compares its folder with
 * the latest. Under a rule, that folder keeps the draft which it holds, and is not given a new one.
 */
function versionToExport(
  skill: Skill,
  source: string,
  existing: LoadedSkill | undefined,
  { latest, label }: ExportOptions,
): number | undefined {
  const isSynced = label === undefined && skill.syncSource === source;
  const holdsLatest = () => existing && !('faults' in existing.parsed) && isContentOf(skill, existing.parsed);
  if (latest || (isSynced && (!isUnderRule(skill) || holdsLatest()))) return skill.version;
  return skill.labels[label ?? LIVE] ?? servedVersion(skill);
}

async function exportOne(
  run: ExportRun,
  latest: Skill,
  version: number,
  path: string,
  existing?: LoadedSkill,
): Promise<Result> {
  const subject = { path, slug: latest.slug, skill: latest };
  const { parsed } = existing ?? {};
  const local = parsed && !('faults' in parsed) && parsed.slug === latest.slug ? parsed : undefined;
  try {
    const skill = version === latest.version ? latest : await earlierVersion(run, latest, version);
    const unknown = unknownContentIn(skill).join(', ');
    if (unknown) throw new FolderFault('unknown_fields', `A file would lose its ${unknown}. Upgrade Skillog`);
    const outcome = await new SkillExport(run, skill, path, local).write();
    return { ...subject, ...outcome, warnings: [...warnOfDraft(latest, version), ...outcome.warnings] };
  } catch (error) {
    if (error instanceof FolderFault) return refused(subject, ...error.faults);
    if (error instanceof SkillogError && [404, 410].includes(error.status)) return refused(subject, error);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return refused(subject, { code: 'unwritable', message: `It cannot be written: ${error.message}` });
  }
}

/** Enabling applies to every version at once. */
async function earlierVersion({ client }: ExportRun, { id, enabled }: Skill, version: number): Promise<Skill> {
  const { seq, actor, time, note, changed, approved, hidden, ...skill } = await client.versions.get(id, version);
  if (skill.erased ?? hidden)
    throw new FolderFault('not_found', `Version ${version} is erased, or not shared with you`);
  return { ...skill, enabled };
}

/** There is no warning with --label, nor for `live` on this version, which callers get without the label too. */
function warnOfLabels({ labels }: Skill, version: number, options: ExportOptions): Diagnostic[] {
  const others = Object.entries(labels).filter(([label, number]) => label !== LIVE || number !== version);
  if (options.label !== undefined || others.length === 0) return [];
  const names = others.map(([label, number]) => `${label} (version ${number})`).join(', ');
  const message = `The file holds version ${version}, without the labels ${names}. \`skillog backup\` keeps those`;
  return [{ code: 'labels_left_out', message }];
}

function warnOfDraft({ version: latest }: Skill, version: number): Diagnostic[] {
  const message = `The latest version is ${latest}, and this is ${version}. --latest exports that one`;
  return version === latest ? [] : [{ code: 'draft_left_out', message }];
}
