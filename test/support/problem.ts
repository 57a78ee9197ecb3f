import { expect } from 'vitest';
import type { Answer } from './http.js';

/** Checks that an answer is this refusal, as well-formed problem details, and returns them. */
export async function refused(answering: Answer | Promise<Answer>, status: number, code: string) {
  const { body, headers, text, ...answer } = await answering;
  expect([answer.status, body?.code], text.slice(0, 500)).toEqual([status, code]);
  expect(headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect(body).toMatchObject({ status, type: expect.any(String), title: expect.any(String) });
  expect(body.detail).toMatch(/\w/);
  if (status === 400) expect(body.errors[0]).toMatchObject({ path: expect.any(String), message: expect.any(String) });
  if (status === 401) expect(headers.get('www-authenticate')).toMatch(/^Bearer/);
  if (status === 429 || status === 503) expect(headers.get('retry-after')).toMatch(/^[1-9]\d*$/);
  return body;
}

/** The paths that a 400 `invalid_request` names. */
export const faultPaths = async (answering: Promise<Answer>) =>
  (await refused(answering, 400, 'invalid_request')).errors.map(({ path }) => path);
