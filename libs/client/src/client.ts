import type { LoginProvider, Me, Quota } from '#api';
import { Calls } from './areas/calls.js';
import { Catalogs } from './areas/catalogs.js';
import { Files } from './areas/files.js';
import { Audit, Events, Feed } from './areas/history.js';
import { Orgs, Subscriptions } from './areas/operator.js';
import { Dlp, Groups, Keys, Members, Workspaces } from './areas/org.js';
import { ReviewRules, Reviews } from './areas/reviews.js';
import { Skills, Versions } from './areas/skills.js';
import { Webhooks } from './areas/webhooks.js';
import type { ClientOptions, RequestOptions } from './options.js';
import { type Progress, Transport } from './transport.js';

/** What a service key may do in a user's name. */
export interface UserClient {
  readonly skills: Skills;
  readonly versions: Versions;
  readonly files: Files;
  /** A service key can ask for a review and withdraw it, but cannot approve or reject. */
  readonly reviews: Reviews;
  readonly feed: Feed;
  readonly calls: Calls;
}

/**
 * Skillog's HTTP API, for one key. A request rejects with `SkillogError` when the server refuses
 * it, with `SkillogConnectionError` when no answer comes, and with `TypeError` when an argument
 * cannot be sent at all.
 */
export class SkillogClient implements UserClient {
  readonly skills: Skills;
  readonly versions: Versions;
  readonly files: Files;
  readonly reviews: Reviews;
  readonly reviewRules: ReviewRules;
  readonly feed: Feed;
  readonly events: Events;
  readonly calls: Calls;
  readonly members: Members;
  readonly groups: Groups;
  readonly workspaces: Workspaces;
  readonly keys: Keys;
  readonly catalogs: Catalogs;
  readonly webhooks: Webhooks;
  readonly dlp: Dlp;
  readonly audit: Audit;
  readonly orgs: Orgs;
  readonly subscriptions: Subscriptions;

  readonly #options: ClientOptions;
  readonly #progress: Progress = { seq: 0 };
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#options = { ...options };
    this.#transport = new Transport(this.#options, this.#progress);
    this.skills = new Skills(this.#transport);
    this.versions = new Versions(this.#transport);
    this.files = new Files(this.#transport);
    this.reviews = new Reviews(this.#transport);
    this.reviewRules = new ReviewRules(this.#transport);
    this.feed = new Feed(this.#transport);
    this.events = new Events(this.#transport);
    this.calls = new Calls(this.#transport);
    this.members = new Members(this.#transport);
    this.groups = new Groups(this.#transport);
    this.workspaces = new Workspaces(this.#transport);
    this.keys = new Keys(this.#transport);
    this.catalogs = new Catalogs(this.#transport);
    this.webhooks = new Webhooks(this.#transport);
    this.dlp = new Dlp(this.#transport);
    this.audit = new Audit(this.#transport);
    // An operator writes to many orgs, and the `seq` of one means nothing in another.
    this.orgs = new Orgs(new Transport(this.#options));
    this.subscriptions = new Subscriptions(new Transport(this.#options));
  }

  /**
   * How far this client's writes have taken its org; every request demands an answer at least that
   * new. Copy it to another client of the org to let that one see them too. Set it to 0 after a
   * restore from an older backup.
   */
  get seq(): number {
    return this.#progress.seq;
  }

  set seq(seq: number) {
    this.#progress.seq = seq;
  }

  /** For a service key. It is cheap enough for each request, and shares this client's `seq`. */
  onBehalfOf(userId: string): UserClient {
    const transport = new Transport(this.#options, this.#progress, userId);
    return {
      skills: new Skills(transport),
      versions: new Versions(transport),
      files: new Files(transport),
      reviews: new Reviews(transport),
      feed: new Feed(transport),
      calls: new Calls(transport),
    };
  }

  /** Whose key this is. A service key is refused. */
  me(options?: RequestOptions): Promise<Me> {
    return this.#transport.read('GET /api/me', {}, options);
  }

  quota(options?: RequestOptions): Promise<Quota> {
    return this.#transport.read('GET /api/quota', {}, options);
  }
}

/** The identity providers whose tokens the server at `url` accepts. This needs no key. */
export async function fetchLoginProviders(url: string, options?: RequestOptions): Promise<LoginProvider[]> {
  return (await new Transport({ url }).read('GET /api/login-providers', {}, options)).providers;
}
