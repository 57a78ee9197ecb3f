import { TypeCompiler } from '@sinclair/typebox/compiler';
import { PublishedFeed } from '#api';
import { checkRemoteSkill, type RemoteSkill, type ReservedSlugs, type SubscriptionRow } from '#domain';
import { parseObject } from '#journal';

/** The most that one subscription may make this registry hold. */
const MAX_SKILLS = 10_000;
const MAX_MIB = 256;

const PAGE_SIZE = 100;
const MAX_PAGE_MIB = 32;
const MAX_DETAIL_SHOWN = 300;

const feedShape = TypeCompiler.Compile(PublishedFeed);

/** One instance's copy, in memory, of what a publisher shares. A restart reads it anew. */
export class Mirror {
  /** By the publisher's ids. */
  readonly shared = new Map<string, RemoteSkill>();
  private cursor: string | undefined;
  private bytes = 0;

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
      const detail =
        typeof body?.detail === 'string' ? body.detail.replaceAll(key, '…').slice(0, MAX_DETAIL_SHOWN) : '';
      throw new Error(`The publisher answered ${status}. ${detail || "Is the URL a Skillog registry's base URL?"}`);
    }
    if (!feedShape.Check(body)) throw new Error("The publisher's answer is not a Skillog feed. Check the URL.");

    const { slugs } = this.subscription;
    for (const { skillId, skill } of body.items) {
      this.bytes -= bytesOf(this.shared.get(skillId));
      if (skill === null || slugs?.includes(skill.slug) === false) this.shared.delete(skillId);
      else this.shared.set(skillId, checkRemoteSkill(skill, this.reserved));
      this.bytes += bytesOf(this.shared.get(skillId));
    }
    if (this.shared.size > MAX_SKILLS || this.bytes > MAX_MIB * 2 ** 20) {
      this.reset();
      throw new Error(`The publisher shares over ${MAX_SKILLS} skills or ${MAX_MIB} MiB. Subscribe to some slugs.`);
    }
    this.cursor = body.cursor;
    return body.next === null;
  }

  private reset(): void {
    this.shared.clear();
    this.cursor = undefined;
    this.bytes = 0;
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

const bytesOf = (remote: RemoteSkill | undefined): number => (remote && 'bytes' in remote ? remote.bytes : 0);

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
