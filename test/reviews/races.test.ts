import { it } from 'vitest';
import { raceOverOneReview, raceWithReplacement } from '../support/review-races.js';
import { startServer } from '../support/server.js';

const { operator, url } = await startServer({ args: ['--rate-limit', '0'] });

it('an approval, an edit and a withdrawal end well in any order', () => raceOverOneReview(operator, [url]));

it('no approval counts twice, or for the review that replaces its own', () => raceWithReplacement(operator, [url]));
