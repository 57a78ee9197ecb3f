import type * as api from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, RequestOptions, WriteOptions } from '../options.js';
import { Area } from '../transport.js';

export class Reviews extends Area {
  /** Asks for a version to be made `live`. The skill's open review, if it has one, is replaced. */
  request(skillId: string, review: api.NewReview, options?: WriteOptions): Promise<api.Review> {
    return this.transport.write('POST /api/skills/:id/reviews', { id: skillId, body: review }, options);
  }

  /** The reviews of the skills that the caller can edit, newest first. `{ state: 'open' }` gives the inbox. */
  list(options?: api.ReviewFilter & ListOptions): Listing<api.Review> {
    return this.transport.list('GET /api/reviews', {}, options);
  }

  get(id: string, options?: RequestOptions): Promise<api.Review> {
    return this.transport.read('GET /api/reviews/:id', { id }, options);
  }

  /** The last approval that is needed moves `live` to the version under review. */
  approve(id: string, body: api.ReviewNote = {}, options?: WriteOptions): Promise<api.Review> {
    return this.transport.write('POST /api/reviews/:id/approve', { id, body }, options);
  }

  reject(id: string, body: api.ReviewNote = {}, options?: WriteOptions): Promise<api.Review> {
    return this.transport.write('POST /api/reviews/:id/reject', { id, body }, options);
  }

  /** For whoever asked for the review. */
  withdraw(id: string, body: api.ReviewNote = {}, options?: WriteOptions): Promise<api.Review> {
    return this.transport.write('POST /api/reviews/:id/withdraw', { id, body }, options);
  }
}

/** Only admins set rules. What is served and labelled when a rule is set counts as approved. */
export class ReviewRules extends Area {
  /** The global rule, and that of each of the caller's workspaces. */
  list(options?: ListOptions): Listing<api.ReviewRule> {
    return this.transport.list('GET /api/review-rules', {}, options);
  }

  setGlobal(rule: api.ReviewRuleSettings, options?: WriteOptions): Promise<api.ReviewRule> {
    return this.transport.write('PUT /api/review-rules/global', { body: rule }, options);
  }

  setWorkspace(id: string, rule: api.ReviewRuleSettings, options?: WriteOptions): Promise<api.ReviewRule> {
    return this.transport.write('PUT /api/review-rules/workspaces/:ws', { ws: id, body: rule }, options);
  }
}
