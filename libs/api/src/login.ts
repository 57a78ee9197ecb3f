import { type Static, Type } from '@sinclair/typebox';
import { described, nullable, optional } from './fields.js';

/** What a client needs to get a token from an identity provider. None of it is secret. */
export const LoginProvider = Type.Object({
  issuer: Type.String(),
  org: nullable(described(Type.String(), 'Null if a claim in the token names the org')),
  clientId: nullable(described(Type.String(), "Null if Skillog's own clients cannot sign in here")),
  scope: described(Type.String(), 'The scopes to ask for, with spaces between them'),
  audiences: described(Type.Array(Type.String()), "A token's `aud` must hold one of these"),
  resource: optional(Type.String(), 'The resource to ask for (RFC 8707), if an audience is a web address'),
});
export type LoginProvider = Static<typeof LoginProvider>;

export const LoginProviders = Type.Object({ providers: Type.Array(LoginProvider) });
export type LoginProviders = Static<typeof LoginProviders>;
