import { it } from 'vitest';
import { raceOverOneReview, raceWithReplacement } from '../support/review-races.js';
import { describeKafka } from './broker.js';
import { cluster } from './cluster.js';

describeKafka('reviews on two registries', () => {
  it.each([
    ['an approval, an edit and a withdrawal end well in any order', raceOverOneReview],
    ['no approval counts twice, or for the review that replaces its own', raceWithReplacement],
  ])('%s', async (_, race) => {
    const skillog = cluster();
    const [first, second] = await Promise.all([skillog.start(['registry']), skillog.start(['registry'])]);
    await race(first.operator, [first.url, second.url]);
  });
});
