import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { FileEntry } from '#api';
import type { OrgState } from '#domain';
import { FileReader, type NamedContent } from '#files';
import { type Archive, archiveOf } from '#formats';
import { onResponseClosed, sendDownload } from '#http';
import { ByteSemaphore } from '#limits';

const MIB = 2 ** 20;

/** A turn makes this much of an archive. That is the whole of most, so they read each record once. */
const TURN_BYTES = MIB;
const MAX_TURNS_AT_ONCE = 8;

/** A download holds a turn's output and the rest of a file's part, however slowly its client reads. */
const DOWNLOAD_BYTES = { least: MIB / 4, most: TURN_BYTES + MIB };
/** This is less than `limitSlowReaders` lets requests without a key hold, so that it refuses none of them. */
const ALL_DOWNLOADS_BYTES = 192 * MIB;

/**
 * Makes archives for downloads and digests. An installer asks for all of a catalog's archives at once,
 * and silently skips any that is refused. So the work waits in line, where one org gets half the places.
 */
@Injectable()
export class Archives {
  private readonly turns = new ByteSemaphore(MAX_TURNS_AT_ONCE * TURN_BYTES);
  private readonly downloads = new ByteSemaphore(ALL_DOWNLOADS_BYTES);

  constructor(private readonly files: FileReader) {}

  /** `requireAccess` runs before each turn, so that a revocation also ends the downloads under way. */
  open(org: OrgState, skill: NamedContent, files: FileEntry[], requireAccess?: () => void): Archive {
    const archive = archiveOf(files, (file) => this.files.read(org, skill, file));
    return { size: archive.size, chunks: this.inTurns(org.id, archive, requireAccess) };
  }

  async send(reply: FastifyReply, org: OrgState, slug: string, { size, chunks }: Archive): Promise<Readable> {
    const bytes = Math.min(Math.max(size, DOWNLOAD_BYTES.least), DOWNLOAD_BYTES.most);
    const isWanted = reply.request.method !== 'HEAD' && (await this.holdMemory(reply, org.id, bytes));
    const download = { name: `${slug}.tar.gz`, type: 'application/gzip', size } as const;
    return sendDownload(reply, { ...download, chunks: isWanted ? chunks : Readable.from([]) });
  }

  /** Holds the memory until the reply closes. False if the client leaves while it waits. */
  private holdMemory(reply: FastifyReply, org: string, bytes: number): Promise<boolean> {
    return new Promise((resolve) => {
      let isHeld = false;
      const stopWaiting = this.downloads.acquire(org, bytes, () => resolve((isHeld = true)));
      onResponseClosed(reply, () => {
        if (isHeld) this.downloads.release(org, bytes);
        else stopWaiting();
        resolve(false);
      });
    });
  }

  private async *inTurns(org: string, { size, chunks }: Archive, requireAccess?: () => void): Archive['chunks'] {
    for (let position = 0; position < size;) {
      const made: Buffer[] = [];
      await new Promise<void>((resolve) => this.turns.acquire(org, TURN_BYTES, resolve));
      try {
        requireAccess?.();
        for (const end = position + TURN_BYTES; position < end;) {
          const next = await chunks.next();
          if (next.done) break;
          made.push(next.value);
          position += next.value.length;
        }
      } finally {
        this.turns.release(org, TURN_BYTES);
      }
      yield* made;
    }
  }
}
