import { Refusal } from '#api';

export const MAX_WAITING_PER_USER = 100;

/** One org, or one user of an org, with tasks under way or waiting. */
interface Tenant {
  running: number;
  /** The lowest ticket goes next. A tenant gets a new one whenever one of its tasks starts. */
  ticket: number;
}

interface User extends Tenant {
  waiting: Set<() => void>;
}

interface Org extends Tenant {
  users: Map<string, User>;
}

/**
 * Shares a number of slots round-robin among orgs, and within an org among its users. One org can
 * hold all slots but one, and one user all but two, so someone who sends only long tasks makes
 * nobody else wait.
 */
export class FairQueue {
  private readonly orgs = new Map<string, Org>();
  private running = 0;
  private tickets = 0;

  /** There must be at least 3 slots. */
  constructor(private readonly slots: number) {}

  /** Runs the task when its turn comes. If `signal` aborts before that, it is dropped. */
  async run<T>(owner: { org: string; userId: string }, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const org = this.orgs.get(owner.org) ?? { running: 0, ticket: ++this.tickets, users: new Map<string, User>() };
    const user = org.users.get(owner.userId) ?? { running: 0, ticket: ++this.tickets, waiting: new Set<() => void>() };
    if (user.waiting.size >= MAX_WAITING_PER_USER) {
      const detail = `${MAX_WAITING_PER_USER} large requests of this user are waiting to be masked. Try again.`;
      throw new Refusal('rate_limited', detail, { retryAfter: 1 });
    }
    this.orgs.set(owner.org, org);
    org.users.set(owner.userId, user);

    const hasSlot = await this.acquireSlot(user, signal);
    try {
      signal.throwIfAborted();
      return await task();
    } finally {
      if (hasSlot) this.countRunning(org, user, -1);
      if (user.running + user.waiting.size === 0 && org.users.get(owner.userId) === user)
        org.users.delete(owner.userId);
      if (org.users.size === 0 && this.orgs.get(owner.org) === org) this.orgs.delete(owner.org);
      this.startNext();
    }
  }

  /** Resolves with true once the user has a slot, or with false if `signal` aborts first. */
  private acquireSlot(user: User, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (hasSlot: boolean) => {
        user.waiting.delete(start);
        signal.removeEventListener('abort', leave);
        resolve(hasSlot);
      };
      const [start, leave] = [() => end(true), () => end(false)];
      signal.addEventListener('abort', leave);
      user.waiting.add(start);
      this.startNext();
    });
  }

  private startNext(): void {
    if (this.running === this.slots) return;
    const readyUsersOf = ({ users }: Org) =>
      [...users.values()].filter(({ running, waiting }) => waiting.size > 0 && running < this.slots - 2);
    const orgs = [...this.orgs.values()].filter((org) => org.running < this.slots - 1 && readyUsersOf(org).length > 0);
    const org = firstInLine(orgs);
    const user = org && firstInLine(readyUsersOf(org));
    if (!org || !user) return;
    org.ticket = user.ticket = ++this.tickets;
    this.countRunning(org, user, 1);
    const [start] = user.waiting;
    start?.();
  }

  private countRunning(org: Org, user: User, change: number): void {
    this.running += change;
    org.running += change;
    user.running += change;
  }
}

const firstInLine = <P extends Tenant>(tenants: P[]): P | undefined =>
  tenants.reduce<P | undefined>((best, tenant) => (best && best.ticket <= tenant.ticket ? best : tenant), undefined);
