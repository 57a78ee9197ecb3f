// Exports one skill. A file is replaced or removed only if some version on the server holds it.
import { hash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { type FileEntry, SKILL_MD, type SkillContent } from '#api';
import { fieldOfFile, fileFaults } from '#call';
import type { Skill, UserClient } from '#client';
import {
  abbreviateList,
  type Diagnostic,
  digestOf,
  isSkillMd,
  latestOf,
  readSkillFile,
  REMARKS_KEY,
  writeSkillFile,
  writeSkillMd,
} from '#formats';
import { decodeText } from '#text';
import { contentOver, type FileChange, type LocalSkill, sameBut } from './content.js';
import type { ExportRecords } from './export-record.js';
import { entryOf, FolderFault } from './skill-folder.js';
import { entryAt, isSameFile, linkOnTheWay, obstacleTo, removeFile, writeAtomically } from './write-folder.js';

const DISCARD = 'Sync it or move it away first, or discard it with --overwrite';

const conflict = (message: string) => new FolderFault('file_conflict', message);

export interface ExportRun {
  client: UserClient;
  dir: string;
  records: ExportRecords;
  overwrite: boolean;
}

export interface Outcome {
  status: 'created' | 'updated' | 'unchanged';
  path: string;
  files: FileChange[];
  warnings: Diagnostic[];
}

interface SkillMd {
  entry: FileEntry;
  bytes: Uint8Array;
  /** The slug that the file gives, if it has none of Skillog's own keys. */
  statedSlug?: string;
}

export class SkillExport {
  private readonly folder: string;
  private history: Promise<Skill[]> | undefined;

  constructor(
    private readonly run: ExportRun,
    /** The version to write. */
    private readonly skill: Skill,
    private readonly path: string,
    /** What the file at `path` holds now, if that is this skill. */
    private readonly local: LocalSkill | undefined,
  ) {
    this.folder = dirname(path);
  }

  /** Throws a `FolderFault`, before anything is written, if the skill cannot be exported. */
  async write(): Promise<Outcome> {
    const { skill, folder, local } = this;
    const [fault] = fileFaults(skill);
    if (fault) throw new FolderFault('invalid_request', `${fault.path}: ${fault.message}`);
    if (!isSkillMd(basename(this.path), basename(resolve(folder)))) return this.keepOtherFormat();

    const isNew = !existsSync(this.path);
    const skillMd = await this.skillMd(isNew);
    const writesSkillMd = isNew || (await this.replacesSkillMd(skillMd));
    const removed = await this.staleFiles();
    const missing = await this.filesToWrite(removed);
    const written = [...missing, ...(writesSkillMd ? [skillMd.entry] : [])];
    this.requireClearWay(written, removed);
    const files: FileChange[] = [
      ...missing.map(({ path }) => ({ path, change: existsSync(join(folder, path)) ? 'changed' : 'added' }) as const),
      ...removed.map((path) => ({ path, change: 'removed' }) as const),
    ];

    const contents = new Map([[skillMd.entry.sha256, skillMd.bytes]]);
    for (const file of missing) if (!contents.has(file.sha256)) contents.set(file.sha256, await this.download(file));
    for (const path of removed) removeFile(folder, path);
    for (const { path, sha256, executable } of written) {
      // `requireClearWay` has seen to it that a folder here holds no file by now.
      if (entryAt(folder, path) === undefined) rmSync(join(folder, path), { recursive: true, force: true });
      writeAtomically(join(folder, path), contents.get(sha256) ?? '', executable);
    }
    const status = isNew ? 'created' : written.length + removed.length > 0 ? 'updated' : 'unchanged';
    if (status !== 'unchanged' || (local && wasExported(local)))
      this.record(writesSkillMd ? skillMd.statedSlug : this.statedSlugOfPresent());
    return { status, path: join(folder, skillMd.entry.path), files, warnings: this.warnOfOthers(removed) };
  }

  /** A matching file in another tool's format is kept, as it may hold more than the skill does. */
  private keepOtherFormat(): Outcome {
    const { skill, local, path } = this;
    if (!local || !statesVersion(local, skill)) {
      throw conflict('This file has the slug, with other content. Edit it, or remove it and export again');
    }
    if (skill.files.length > 0)
      throw conflict("This file has no place for the skill's files. Remove it and export again");
    return { status: 'unchanged', path, files: [], warnings: [] };
  }

  /** The file that an install writes, unless it takes Skillog's own keys to read back as this skill. */
  private async skillMd(isNew: boolean): Promise<SkillMd> {
    const { skill } = this;
    const { slug, original } = skill;
    const name = isNew ? (original?.path ?? SKILL_MD) : basename(this.path);
    const readBack = (bytes: Uint8Array) => {
      const text = decodeText(bytes);
      const segments = resolve(this.folder, SKILL_MD).split(/[\\/]/);
      const [read] = typeof text === 'string' ? readSkillFile({ segments, depth: 0, text }) : [];
      if (read === undefined || 'faults' in read || (read.enabled ?? true) !== skill.enabled) return undefined;
      return sameBut(['files', 'original'], latestOf(read).content, skill) ? read : undefined;
    };
    const installed = original ? await this.download(original) : Buffer.from(writeSkillMd(slug, skill));
    const statedSlug = readBack(installed)?.slug;
    if (statedSlug !== undefined)
      return { entry: entryOf(name, installed, original?.executable ?? false), bytes: installed, statedSlug };
    const bytes = Buffer.from(writeSkillFile(skill));
    if (readBack(bytes)) return { entry: entryOf(name, bytes, false), bytes };
    throw new FolderFault('unwritable', 'No SKILL.md can hold its front matter exactly. Check it for repeated keys');
  }

  /** Whether the SKILL.md that is here has to be replaced. Throws if that would lose an edit. */
  private async replacesSkillMd(wanted: SkillMd): Promise<boolean> {
    const present = entryAt(this.folder, wanted.entry.path);
    if (this.isWrittenAlready(wanted, present) || this.isHandWrittenAndCurrent(present)) return false;
    if (this.run.overwrite || (await this.isOfSomeVersion(present))) return true;
    if (this.onlyAddsComments()) return false;
    throw conflict(`This file has content that the server lacks. ${DISCARD}`);
  }

  /** Git may have changed the line ends of a file that was written here. Only an original needs its exact bytes. */
  private isWrittenAlready({ entry, bytes }: SkillMd, present: FileEntry | undefined): boolean {
    if (isSameFile(entry, present)) return true;
    if (!present || this.skill.original) return false;
    return decodeText(readFileSync(this.path)) === Buffer.from(bytes).toString();
  }

  /** A file that someone wrote by hand is not laid out anew for the sake of a tag or a flag. */
  private isHandWrittenAndCurrent(present: FileEntry | undefined): boolean {
    const { skill, local } = this;
    if (!local || wasExported(local) || !statesVersion(local, skill)) return false;
    return !skill.original || skill.original.sha256 === present?.sha256;
  }

  /** Whether the SKILL.md here is the original of a version, or an unedited export of one. */
  private async isOfSomeVersion(present: FileEntry | undefined): Promise<boolean> {
    const { local } = this;
    const isOriginalOf = ({ original }: Skill) => present !== undefined && original?.sha256 === present.sha256;
    const isExportOf = (version: Skill) => local !== undefined && wasExported(local) && statesVersion(local, version);
    return (await this.versions()).some((version) => isOriginalOf(version) || isExportOf(version));
  }

  private onlyAddsComments(): boolean {
    const { skill, local } = this;
    return local !== undefined && statesVersion(local, withCommentsOf(local, skill));
  }

  private async filesToWrite(removed: string[]): Promise<FileEntry[]> {
    // Where letter case is ignored, removing `A.md` would also remove the new `a.md`.
    const going = new Set(removed.map((path) => path.normalize().toLowerCase()));
    const missing = [];
    for (const file of this.skill.files) {
      const isGoing = going.has(file.path.normalize().toLowerCase());
      const present = entryAt(this.folder, file.path);
      if (!isGoing && isSameFile(file, present)) continue;
      const isLost = present ? !(await this.isOnServer(present, isGoing)) : isOtherFile(join(this.folder, file.path));
      if (isLost && !this.run.overwrite) {
        throw conflict(`${fieldOfFile(file.path)} has content that the server lacks. ${DISCARD}`);
      }
      missing.push(file);
    }
    return missing;
  }

  /** The files of other versions that this one lacks, as far as they are here unchanged. */
  private async staleFiles(): Promise<string[]> {
    if (!existsSync(this.folder)) return [];
    const wanted = new Set(this.skill.files.map(({ path }) => path));
    const others = (await this.versions()).filter((it) => fileFaults(it).length === 0).flatMap(({ files }) => files);
    const stale = [];
    for (const path of new Set(others.map((it) => it.path))) {
      if (wanted.has(path) || linkOnTheWay(this.run.dir, join(this.folder, path))) continue;
      const present = entryAt(this.folder, path);
      if (present && (await this.isOnServer(present))) stale.push(path);
    }
    return stale;
  }

  private requireClearWay(written: FileEntry[], removed: string[]): void {
    const gone = new Set(removed.map((path) => join(this.folder, path)));
    for (const place of written.map(({ path }) => join(this.folder, path))) {
      const link = linkOnTheWay(this.run.dir, place);
      if (link) throw conflict(`${link} is a link, and nothing is written through one. Remove it`);
      const obstacle = obstacleTo(place, gone);
      if (obstacle) throw conflict(`${obstacle} is in the way of the file ${place}. Move it away`);
    }
  }

  private async isOnServer(present: FileEntry, atAnyPath = false): Promise<boolean> {
    const isIt = (file: FileEntry) => isSameFile(atAnyPath ? { ...file, path: present.path } : file, present);
    return (await this.versions()).some(({ files }) => files.some(isIt));
  }

  private versions(): Promise<Skill[]> {
    return (this.history ??= this.run.client.versions.list(this.skill.id).all());
  }

  private async download(file: FileEntry): Promise<Uint8Array> {
    const { id, version } = this.skill;
    const isHere = entryAt(this.folder, file.path)?.sha256 === file.sha256;
    const bytes = isHere
      ? readFileSync(join(this.folder, file.path))
      : await this.run.client.files.read(id, file.path, { version });
    if (hash('sha256', bytes) === file.sha256) return bytes;
    throw new FolderFault('unreadable', `${fieldOfFile(file.path)} arrived with other bytes than the skill lists`);
  }

  /** The slug that the SKILL.md which stays here gives by itself. */
  private statedSlugOfPresent(): string | undefined {
    return this.run.records.get(this.folder)?.statedSlug ?? (this.local?.isOwnFormat ? undefined : this.skill.slug);
  }

  /** The record lies beside the folder, so there is none for a skill that is `DIR` itself or is behind a link. */
  private record(statedSlug: string | undefined): void {
    const { dir, records } = this.run;
    if (relative(dir, this.folder) === '' || linkOnTheWay(dir, this.folder)) return;
    const { slug } = this.skill;
    const files = this.skill.files.map(({ path }) => path);
    const isNeeded = statedSlug !== undefined || files.length > 0;
    records.set(
      this.folder,
      isNeeded ? { slug, statedSlug: statedSlug ?? slug, base: digestOf(this.skill), files } : undefined,
    );
  }

  private warnOfOthers(removed: string[]): Diagnostic[] {
    const known = new Set([...this.skill.files.map(({ path }) => path), ...removed]);
    const others = (this.local ? (latestOf(this.local).content.files ?? []) : []).filter(
      ({ path }) => !known.has(path),
    );
    const message = `These are not in the skill, and stay: ${abbreviateList(others.map(({ path }) => path))}`;
    return others.length > 0 ? [{ code: 'files_kept', message }] : [];
  }
}

/** Whether something other than a folder is there, such as a file that is too large for a skill. */
const isOtherFile = (place: string) => existsSync(place) && !statSync(place).isDirectory();

/** Only an export records the digest of the skill that a file was written from. */
const wasExported = ({ base }: LocalSkill) => base !== undefined;

/** Whether a SKILL.md, or a file in another format, states this version. The files beside it do not count. */
const statesVersion = (file: LocalSkill, skill: SkillContent & { enabled: boolean }): boolean =>
  sameBut(['files', 'original'], contentOver(skill, file), skill) && (file.enabled ?? skill.enabled) === skill.enabled;

/** The skill with the comments that were added to its file, if it has none itself. */
function withCommentsOf(file: LocalSkill, skill: Skill): Skill {
  const comments = latestOf(file).content.frontMatter?.[REMARKS_KEY];
  return comments === undefined
    ? skill
    : { ...skill, frontMatter: { ...skill.frontMatter, [REMARKS_KEY]: skill.frontMatter?.[REMARKS_KEY] ?? comments } };
}
