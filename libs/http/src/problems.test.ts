import { NotFoundException } from '@nestjs/common';
import Fastify from 'fastify';
import { expect, test, vi } from 'vitest';
import { Refusal } from '#api';
import { ProblemFilter } from './problems.js';

async function answerTo(error: unknown) {
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const app = Fastify().get('/', (_, reply) => new ProblemFilter(logger, 0).send(error, reply));
  const answer = await app.inject('/');
  return {
    ...answer.json(),
    sent: answer.statusCode,
    wait: answer.headers['retry-after'],
    logged: logger.error.mock.calls,
  };
}

test.each(['unavailable', 'outcome_unknown', 'journal_broken'] as const)('%s says when to retry', async (code) => {
  expect(await answerTo(new Refusal(code, 'Later'))).toMatchObject({ sent: 503, code, wait: '1', logged: [] });
});

test('a 400 always lists a fault', async () => {
  expect((await answerTo(new Refusal('invalid_request', 'No'))).errors).toEqual([{ path: '', message: 'No' }]);
});

test.each([
  [new Error('private'), 500, 1],
  ['private', 500, 1],
  [Object.assign(new Error('private'), { statusCode: 415 }), 400, 0],
])("another's error is not quoted, and only a failure is logged (%#)", async (error, status, lines) => {
  const { logged, ...answer } = await answerTo(error);
  expect([answer.sent, logged.length]).toEqual([status, lines]);
  expect(JSON.stringify(answer)).not.toContain('private');
});

test.each([
  ['PUT', '/api/skills/1?x=1', 'This route takes only GET, PATCH.'],
  ['GET', '/api/api/skills/1', 'Leave /api off'],
  ['GET', '/api/skils/1', 'There is no such route.'],
] as const)('%s %s is told what is wrong with it', async (method, url, detail) => {
  const app = Fastify()
    .route({ method: ['GET', 'PATCH'], url: '/api/skills/:id', handler: () => '' })
    .setNotFoundHandler((_, reply) => new ProblemFilter(console, 0).send(new NotFoundException(), reply));
  const answer = await app.inject({ method, url });
  expect(answer.json()).toMatchObject({ status: 404, code: 'not_found', detail: expect.stringContaining(detail) });
});
