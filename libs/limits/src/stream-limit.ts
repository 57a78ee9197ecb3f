import type { FastifyReply } from 'fastify';
import { Refusal } from '#api';
import type { Caller } from '#domain';
import { onResponseClosed } from '#http';

const MAX_OPEN = { user: 50, org: 200 };

/** Limits how many streams and long polls each user and each org has open on one service. */
export class StreamLimit {
  /** The user of each open stream, by org. */
  private readonly open = new Map<string, string[]>();

  constructor(private readonly stopping: AbortSignal) {}

  /**
   * Counts a stream against its user and org until the reply closes. Admins are held to their own
   * limit alone, so that members cannot block an audit export. The signal aborts when the reader
   * leaves or the server stops.
   */
  hold(org: string, { userId, role }: Caller, reply: FastifyReply): AbortSignal {
    if (reply.raw.closed) return AbortSignal.abort();
    const users = this.open.get(org) ?? [];
    if (users.filter((user) => user === userId).length >= MAX_OPEN.user) throw tooMany('user');
    if (role !== 'admin' && users.length >= MAX_OPEN.org) throw tooMany('org');
    users.push(userId);
    this.open.set(org, users);
    const ended = new AbortController();
    const end = () => ended.abort();
    const { stopping } = this;
    if (stopping.aborted) end();
    stopping.addEventListener('abort', end, { signal: ended.signal });
    onResponseClosed(reply, () => {
      users.splice(users.indexOf(userId), 1);
      end();
    });
    return ended.signal;
  }
}

function tooMany(owner: keyof typeof MAX_OPEN): Refusal {
  const detail = `This ${owner} has ${MAX_OPEN[owner]} streams open on this instance. Close one.`;
  return new Refusal('rate_limited', detail, { retryAfter: 5 });
}
