import { type Static, Type } from '@sinclair/typebox';
import type { Problem } from '#api';

const OpenAiError = Type.Object({
  message: Type.String(),
  type: Type.String(),
  param: Type.Union([Type.String(), Type.Null()]),
  code: Type.String(),
  metadata: Type.Optional(
    Type.Record(Type.String(), Type.Unknown(), { description: "The model server's details of its own error" }),
  ),
});
export type OpenAiError = Static<typeof OpenAiError>;

export const OpenAiFailure = Type.Object({ error: OpenAiError });

const TYPES: Record<number, string> = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' };

/** Judged by the URL and not the route, since these clients also try routes that are not there. */
export const isForOpenAiClients = (url: string): boolean => /^\/api\/workspaces\/[^/?]*\/v1(?:[/?]|$)/.test(url);

export function openAiFailureOf({ status, code, detail, errors }: Problem): Static<typeof OpenAiFailure> {
  const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  const param = errors?.find(({ path }) => path !== '')?.path ?? null;
  return { error: { message: detail, type, param, code } };
}
