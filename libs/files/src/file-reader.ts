import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type FileEntry, Refusal, SKILL_MD } from '#api';
import { type DomainEvent, type FilePartRow, type OrgState, storedPartsOf } from '#domain';
import { writeSkillMd } from '#formats';
import { parseRecord } from '#journal';
import { Journal } from '#log';
import { Logger } from '#telemetry';
import { type NamedContent, VersionCache } from './version-cache.js';

/** Hundreds of small files share a record, so the last few records are kept for a moment. */
const RECENT = { max: 4, ttl: 2000, ttlAutopurge: true };

/**
 * Reads a version's folder from the journal, by the positions in the org's rows. It checks no
 * access: the caller must have found the version among those that the request may read.
 */
@Injectable()
export class FileReader {
  /** The bodies of a record, by its partition and offset. */
  private readonly recent = new LRUCache<string, Promise<ReadonlyMap<string, string> | undefined>>(RECENT);
  private readonly writtenEntries = new VersionCache<FileEntry>();

  constructor(
    private readonly journal: Journal,
    private readonly logger: Logger,
  ) {}

  /** What an install writes: SKILL.md first, and then the other files by path. */
  list(skill: NamedContent): FileEntry[] {
    return [skill.content.original ?? this.writtenEntryOf(skill), ...(skill.content.files ?? [])];
  }

  /** Finds one of `list`. SKILL.md is found under that name too if it was imported as `skill.md`. */
  find(skill: NamedContent, path: string): FileEntry | undefined {
    const files = this.list(skill);
    return path === SKILL_MD ? files[0] : files.find((file) => file.path === path);
  }

  /** The bytes of one of `list`, in parts of at most 1 MiB. An erasure meanwhile ends it with a `Refusal`. */
  async *read(org: OrgState, skill: NamedContent, { path, sha256, size }: FileEntry): AsyncGenerator<Buffer, void> {
    if (path === SKILL_MD && !skill.content.original) {
      yield Buffer.from(writeSkillMd(skill.slug, skill.content));
      return;
    }
    const parts = storedPartsOf(org, sha256);
    if ((parts.at(-1)?.end ?? 0) !== size) throw erased();
    for (const part of parts) yield await this.readPart(org, part);
  }

  async readWhole(org: OrgState, skill: NamedContent, file: FileEntry): Promise<Buffer> {
    const parts: Buffer[] = [];
    for await (const part of this.read(org, skill, file)) parts.push(part);
    return Buffer.concat(parts);
  }

  private writtenEntryOf(skill: NamedContent): FileEntry {
    return this.writtenEntries.get(skill, () => {
      const bytes = Buffer.from(writeSkillMd(skill.slug, skill.content));
      return { path: SKILL_MD, size: bytes.length, sha256: hash('sha256', bytes), executable: false };
    });
  }

  /** A body is looked up by its hash, which the chain holds, so an altered one is never served. */
  private async readPart(org: OrgState, { offset, body }: FilePartRow): Promise<Buffer> {
    const line = (await this.bodiesAt(this.journal.partitionOf(org.id), offset))?.get(body);
    if (org.get('fileParts', body) === undefined) throw erased();
    if (line === undefined) {
      this.logger.error({ org: org.id, offset }, 'A journal record has been altered, and lacks a part of a file');
      throw new Refusal('journal_broken', 'The journal no longer holds this file as it was stored. Tell the operator.');
    }
    return Buffer.from((JSON.parse(line) as DomainEvent<'FilePartStored'>['text']).base64, 'base64');
  }

  private async bodiesAt(partition: number, offset: number) {
    const key = `${partition} ${offset}`;
    let bodies = this.recent.get(key);
    if (bodies === undefined) {
      bodies = this.journal.log.recordAt(partition, offset).then((value) => parseRecord(value)?.bodies);
      this.recent.set(key, bodies);
    }
    try {
      return await bodies;
    } catch (error) {
      this.recent.delete(key);
      this.logger.warn({ err: error }, 'A file cannot be read from the journal');
      throw new Refusal('unavailable', 'The journal cannot be read at the moment. Try again.');
    }
  }
}

const erased = () => new Refusal('erased', 'This file has been erased.');
