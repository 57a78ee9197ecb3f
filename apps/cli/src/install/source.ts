// What the server says of skills. Its answers become paths on this machine, so each is checked.
import { Value } from '@sinclair/typebox/value';
import { type FileEntry, Folder, isSlug, MAX_FILES } from '#api';
import { fileFaults } from '#call';
import { isUnderRule, type PaletteItem, servedVersion, SkillogError, type UserClient } from '#client';
import { unpack, WrongArchive } from '#formats';
import { ignoring } from '../lookup/find-skill.js';
import { Failure, located, say } from '../terminal/output.js';
import type { DownloadedFile } from './folder.js';
import { type Pin, SKILL_ID } from './lock.js';

/** A version of a skill, before its files are known. */
export type Choice = Omit<Pin, 'manifest'>;

/** Why a call no longer gets the skill that was installed. */
export interface Withdrawal {
  status: 'deleted' | 'disabled' | 'unapproved' | 'shadowed' | 'unavailable' | 'unlabelled';
  message: string;
}

const orNothing = ignoring('not_found');

export class Source {
  private readonly palettes = new Map<string, Promise<Map<string, PaletteItem>>>();

  private constructor(private readonly user: UserClient) {}

  /** The workspace of a pin may be one that the caller is not in, but one that was typed must exist. */
  static async open(user: UserClient, typedWorkspace: string | undefined): Promise<Source> {
    const source = new Source(user);
    if (typedWorkspace !== undefined) await source.palette(typedWorkspace);
    return source;
  }

  /** What the caller can call in a workspace, by slug. */
  palette(workspace: string): Promise<Map<string, PaletteItem>> {
    const palette = this.palettes.get(workspace) ?? this.readPalette(workspace);
    this.palettes.set(workspace, palette);
    return palette;
  }

  /** The version that a call of `/slug` or `/slug@label` gets. */
  async choose(workspace: string, slug: string, label?: string): Promise<Choice> {
    const item = (await this.palette(workspace)).get(slug);
    if (!item) throw await this.notCallable(workspace, slug);
    if (label === undefined) return { slug, version: item.version, id: item.id, workspace };
    const labels = await this.labelsOf(item.id);
    const version = labels.get(label);
    if (version !== undefined) return { slug, label, version, id: item.id, workspace };
    const others = labels.size > 0 ? `It has: ${[...labels.keys()].join(', ')}.` : 'It has no labels.';
    throw new Failure(
      `/${slug} has no label "${label}", so /${slug}@${label} calls nothing. ${others}`,
      `For version ${item.version}, which /${slug} calls, run \`skillog install ${slug}\`.`,
    );
  }

  /** The version that a call of an installed skill gets now, or why it gets none. */
  async follow(installed: Choice, workspace = installed.workspace): Promise<Choice | Withdrawal> {
    const { slug, label, id } = installed;
    const item = (await this.palette(workspace).catch(orNothing))?.get(slug);
    if (item?.id === id) {
      const version = label === undefined ? item.version : (await this.labelsOf(id)).get(label);
      if (version !== undefined) return { slug, label, version, id, workspace };
      return { status: 'unlabelled', message: `has lost its label ${label ?? ''}` };
    }
    const skill = await this.user.skills.get(id).catch(orNothing);
    const other = item ? `; /${slug} now calls another, ${item.scope} skill, which you can install in its place` : '';
    if (skill?.slug !== slug) return { status: 'deleted', message: `was deleted, or is not shared with you${other}` };
    if (!skill.enabled) return { status: 'disabled', message: `was disabled${other}` };
    if (servedVersion(skill) === undefined) return { status: 'unapproved', message: `has no approved version${other}` };
    if (item) return { status: 'shadowed', message: `is shadowed${other}` };
    return { status: 'unavailable', message: `cannot be called by you in the workspace ${workspace}` };
  }

  async warnOfDeprecated(skills: Choice[], typedWorkspace: string | undefined): Promise<void> {
    for (const { id, slug, workspace } of skills) {
      const item = (await this.palette(typedWorkspace ?? workspace).catch(orNothing))?.get(slug);
      if (item?.id === id && item.deprecated !== undefined) say(`warning: /${slug} is deprecated: ${item.deprecated}`);
    }
  }

  /** The files of a version, SKILL.md first. Each path is safe to write inside a folder. */
  async list(choice: Pick<Choice, 'id' | 'version'>): Promise<FileEntry[]> {
    return (await this.readFolder(choice)).files;
  }

  /** Like `list`, but gives no files of a version that a review rule holds back, even to those who can read drafts. */
  async listIfApproved(choice: Choice): Promise<FileEntry[] | Withdrawal> {
    const folder = await this.readFolder(choice).catch(async (error: unknown) => {
      // To those who cannot read drafts, the server answers that an unapproved version is not found.
      const isMissing = error instanceof SkillogError && error.code === 'not_found';
      if (!isMissing || !isUnderRule(await this.user.skills.get(choice.id))) throw error;
    });
    if (folder && folder.approved !== false) return folder.files;
    return { status: 'unapproved', message: `is pinned to version ${choice.version}, which is not approved` };
  }

  /** The limits that `list` checks keep the result under 60 MiB. */
  async download({ id, version }: Pick<Choice, 'id' | 'version'>, entries: FileEntry[]): Promise<DownloadedFile[]> {
    const contents = await unpack(this.user.files.archive(id, { version }), entries).catch((error: unknown) => {
      throw error instanceof WrongArchive ? new Failure(`The server's archive ${error.message}.`) : error;
    });
    return entries.map((entry) => ({ ...entry, bytes: contents.get(entry.sha256) as Buffer }));
  }

  private async readFolder({ id, version }: Pick<Choice, 'id' | 'version'>): Promise<Folder> {
    const answer: unknown = await this.user.files.list(id, { version });
    const folder = Value.Check(Folder, answer) && answer.version === version ? answer : { version, files: [] };
    const [original, ...files] = folder.files;
    if (!original || files.length > MAX_FILES) throw new Failure("The server's list of its files is malformed.");
    const [fault] = fileFaults({ original, files });
    if (fault) throw new Failure(`The server lists a file that is not safe to write. ${located(fault)}.`);
    return folder;
  }

  private async readPalette(workspace: string): Promise<Map<string, PaletteItem>> {
    const items = await this.user.calls.palette(workspace).all();
    const odd = items.find(({ slug }) => !isSlug(slug));
    if (odd) throw new Failure(`The server lists a skill as ${JSON.stringify(odd.slug)}, which is no slug.`);
    if (!items.every(({ id }) => SKILL_ID.test(id))) throw new Failure("The server's list of skills is malformed.");
    return new Map(items.map((item) => [item.slug, item]));
  }

  private async labelsOf(id: string): Promise<Map<string, number>> {
    return new Map(Object.entries((await this.user.skills.get(id)).labels));
  }

  private async notCallable(workspace: string, slug: string): Promise<Failure> {
    const skills = await this.user.skills.list({ slug }).all();
    if (skills.some(({ origin }) => origin === 'builtin')) {
      return new Failure(`/${slug} is a builtin, which the host chat runs. It has no files to install.`);
    }
    const isElsewhere = ({ workspaceId }: (typeof skills)[number]) => (workspaceId ?? workspace) !== workspace;
    if (skills.some((skill) => !skill.enabled && !isElsewhere(skill))) return new Failure(`/${slug} is disabled.`);
    if (skills.some((skill) => servedVersion(skill) === undefined && !isElsewhere(skill))) {
      return new Failure(
        `/${slug} has no approved version yet.`,
        '`skillog review list` shows what waits for approval.',
      );
    }
    const elsewhere = skills.find(isElsewhere)?.workspaceId;
    return new Failure(
      `You have no skill "${slug}" to call in the workspace ${workspace}.`,
      elsewhere ? `There is one with --workspace ${elsewhere}.` : '`skillog list` shows those that you have.',
    );
  }
}
