import { expect } from 'vitest';
import { type Http, listAll, ok } from './http.js';
import { approve, ask, createTeam, edit } from './reviews.js';

const ORDERS = ['AEW', 'AWE', 'EAW', 'EWA', 'WAE', 'WEA'];

/**
 * Runs an approval, an edit and a withdrawal in each order, first one after another and then all at once.
 * Requests take turns at the registries. Whatever the order, exactly one of the approval and the
 * withdrawal succeeds, and the edit is kept but never goes live.
 */
export async function raceOverOneReview(operator: Http, registries: string[]) {
  const { admin, writer, second, third, draft } = await createTeam(operator);
  let turn = 0;
  const anywhere = (caller: Http) => caller.at(registries[turn++ % registries.length]);

  for (const [round, order] of [...ORDERS, ...ORDERS, ...ORDERS].entries()) {
    const skill = await draft(`s${round}`, 'reviewed');
    const review = await ask(anywhere(writer), skill);
    const steps = {
      A: () => approve(anywhere(second), review),
      E: () => anywhere(third).patch(`/api/skills/${skill.id}`, { template: 'unreviewed' }),
      W: () => anywhere(writer).post(`/api/reviews/${review.id}/withdraw`),
    };
    const isInTurn = round < ORDERS.length;
    const answers = {};
    for (const step of order) {
      answers[step] = steps[step]();
      if (isInTurn) await answers[step];
    }
    const [approval, change, withdrawal] = await Promise.all([...'AEW'].map((step) => answers[step]));

    const isApproved = isInTurn ? order.indexOf('A') < order.indexOf('W') : approval.status === 200;
    expect([approval.status, change.status, withdrawal.status]).toEqual(isApproved ? [200, 200, 409] : [409, 200, 200]);
    for (const url of registries) {
      expect((await ok(admin.at(url).get(`/api/reviews/${review.id}`))).state).toBe(
        isApproved ? 'approved' : 'withdrawn',
      );
      const { version, labels } = await ok(admin.at(url).get(`/api/skills/${skill.id}`));
      expect({ version, labels }).toEqual({ version: 2, labels: isApproved ? { live: 1 } : {} });
    }
  }
}

/** Races the approvals of two people, one of whom sends theirs twice, with a request that replaces the review. */
export async function raceWithReplacement(operator: Http, registries: string[]) {
  const { admin, writer, second, third, draft } = await createTeam(operator, 2);
  for (let round = 0; round < 12; round++) {
    const at = (caller: Http, i: number) => caller.at(registries[(round + i) % registries.length]);
    const skill = await draft(`s${round}`, 'reviewed');
    const review = await ask(writer, skill);
    const later = await edit(writer, skill, { template: 'unreviewed' });
    const steps = [second, second, third].map((approver, i) => () => approve(at(approver, i), review));
    steps.splice(round % 4, 0, () => ask(at(writer, 1), later));
    await Promise.all(steps.map((step) => step()));

    const [replacement, first] = await listAll(admin, `/api/reviews?skillId=${skill.id}`);
    expect(replacement).toMatchObject({ state: 'open', version: 2, approvals: [] });
    const approvers = first.approvals.map(({ userId }) => userId).sort();
    expect([first.state, first.liveVersion]).toEqual(
      approvers.join() === 'second,third' ? ['approved', 1] : ['replaced', null],
    );
  }
}
