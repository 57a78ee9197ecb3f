import { TypeCompiler } from '@sinclair/typebox/compiler';
import { PublishedFeed, Refusal } from '#api';
import { allFilesOf } from '#call';
import { SkillogClient } from '#client';
import {
  checkRemoteSkill,
  type FileContents,
  type RemoteSkill,
  type ReservedSlugs,
  type SubscriptionRow,
  type UnfetchedSkill,
} from '#domain';
import { parseObject } from '#journal';
import { messageOf } from '#server/config';
import { fetchFiles } from './fetch-files.js';

/** The most that one subscription may make this registry hold. Files have more room, since they are not in memory. */
const MAX_SKILLS = 10_000;
const MAX_MIB = { text: 256, files: 2048 };

const PAGE_SIZE = 100;
const MAX_PAGE_MIB = 32;
const MAX_DETAIL_SHOWN = 300;

const feedShape = TypeCompiler.Compile(PublishedFeed);

/** One instance's copy, in memory, of what a publisher shares. A restart reads it anew. */
export class Mirror {
  /** By the publisher's ids. */
  readonly shared = new Map<string, RemoteSkill>();
  private cursor: string | undefined;
  private bytes = { text: 0, files: 0 };

  constructor(
    private readonly subscription: SubscriptionRow,
    private readonly reserved: ReservedSlugs,
    private readonly answerMs: number,
  ) {}

  /** Reads one page, waiting up to `waitSeconds` for a change. True if the mirror is now whole. */
  async pull(key: string, waitSeconds: number, stopped: AbortSignal): Promise<boolean> {
    const { status, body } = await this.ask(key, waitSeconds, stopped);
    if (status === 410) {
      this.reset();
      return false;
    }
    if (status !== 200) {
      const detail = typeof body?.detail === 'string' ? withoutKey(body.detail, key) : '';
      throw new Error(`The publisher answered ${status}. ${detail || "Is the URL a Skillog registry's base URL?"}`);
    }
    if (!feedShape.Check(body)) throw new Error("The publisher's answer is not a Skillog feed. Check the URL.");

    const { slugs } = this.subscription;
    for (const { skillId, skill, deprecated } of body.items) {
      const isWanted = skill !== null && slugs?.includes(skill.slug) !== false;
      this.set(skillId, isWanted ? checkRemoteSkill(skill, this.reserved, deprecated) : undefined);
    }
    const isOver = (kind: keyof typeof MAX_MIB) => this.bytes[kind] > MAX_MIB[kind] * 2 ** 20;
    if (this.shared.size > MAX_SKILLS || isOver('text') || isOver('files')) {
      this.reset();
      throw new Error(
        `The publisher shares over ${MAX_SKILLS} skills, ${MAX_MIB.text} MiB of text or ${MAX_MIB.files} MiB of files. ` +
          'Subscribe to some slugs.',
      );
    }
    this.cursor = body.cursor;
    return body.next === null;
  }

  /** Returns a skill's files, and marks the skill as fetched or as refused. */
  async fetch(key: string, wanted: UnfetchedSkill, stopped: AbortSignal): Promise<FileContents> {
    const { skillId, remote } = wanted;
    const publisher = new SkillogClient({ url: this.subscription.url, key, timeoutMs: this.answerMs });
    try {
      const contents = await fetchFiles(publisher, wanted, stopped);
      this.set(skillId, { ...remote, isFetched: true });
      return contents;
    } catch (error) {
      if (!(error instanceof Refusal)) {
        const detail = withoutKey(messageOf(error), key);
        throw new Error(`The publisher did not send the files of /${remote.slug}. ${detail}`, { cause: error });
      }
      this.set(skillId, { slug: remote.slug, enabled: remote.enabled, refusal: error.message });
      return new Map();
    }
  }

  private set(skillId: string, remote: RemoteSkill | undefined): void {
    this.count(this.shared.get(skillId), -1);
    this.count(remote, 1);
    if (remote) this.shared.set(skillId, remote);
    else this.shared.delete(skillId);
  }

  private count(remote: RemoteSkill | undefined, sign: 1 | -1): void {
    if (remote === undefined || 'refusal' in remote) return;
    this.bytes.text += sign * remote.bytes;
    for (const { size } of allFilesOf(remote.content)) this.bytes.files += sign * size;
  }

  private reset(): void {
    this.shared.clear();
    this.cursor = undefined;
    this.bytes = { text: 0, files: 0 };
  }

  private async ask(key: string, waitSeconds: number, stopped: AbortSignal) {
    const query = new URLSearchParams({ view: 'published', limit: String(PAGE_SIZE), wait: String(waitSeconds) });
    if (this.cursor !== undefined) query.set('after', this.cursor);
    // Not AbortSignal.any: on Node 20 it leaks for as long as `stopped` lives, and may lose a
    // time-out to the collector.
    const request = new AbortController();
    stopped.addEventListener('abort', () => request.abort(), { signal: request.signal });
    const timer = setTimeout(() => request.abort(new Error('it took too long')), waitSeconds * 1000 + this.answerMs);
    try {
      const response = await fetch(`${this.subscription.url}/api/feed?${query.toString()}`, {
        headers: { authorization: `Bearer ${key}` },
        // A redirect is not followed, because it would send the key to another address.
        redirect: 'manual',
        signal: request.signal,
      });
      return { status: response.status, body: parseObject(await boundedText(response)) };
    } catch (error) {
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
      throw new Error(`The publisher did not answer: ${cause instanceof Error ? cause.message : ''}`, { cause: error });
    } finally {
      clearTimeout(timer);
      request.abort();
    }
  }
}

const withoutKey = (detail: string, key: string): string => detail.replaceAll(key, '…').slice(0, MAX_DETAIL_SHOWN);

async function boundedText({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_PAGE_MIB * 2 ** 20) throw new Error(`its page is over ${MAX_PAGE_MIB} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
