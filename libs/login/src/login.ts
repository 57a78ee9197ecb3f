import type { LoginProvider } from '#api';

/** An identity provider at which the console and the CLI have a client. */
export type Provider = LoginProvider & { clientId: string };

export const hasClient = (provider: LoginProvider): provider is Provider => provider.clientId !== null;

/** What a user got from their provider. It is plain JSON, and secret. */
export interface Login {
  provider: Provider;
  /** The token that Skillog accepts. */
  bearer: string;
  /** Absent if the provider gave none, or has refused it. */
  refreshToken?: string | undefined;
  /** By this machine's clock. It may differ from the provider's, so the token's own times are not compared with it. */
  obtainedAt: number;
  lifetimeMs: number;
}

/** A sign-in or a renewal failed. The message is for the user. */
export class LoginError extends Error {
  override readonly name = 'LoginError';
}

/** The rest of a token's life is left for a provider that is slow or down. */
const RENEWAL_SHARE = 0.75;

/** A token counts as expired this much sooner, since a request takes a while. */
const EXPIRY_MARGIN_MS = 2000;

export function hasExpired({ obtainedAt, lifetimeMs }: Login, now = Date.now()): boolean {
  return now - obtainedAt >= lifetimeMs - Math.min(EXPIRY_MARGIN_MS, lifetimeMs * (1 - RENEWAL_SHARE));
}

/** A token is also renewed if the clock has been set back, because its age is then unknown. */
export function needsRenewal({ refreshToken, obtainedAt, lifetimeMs }: Login, now = Date.now()): boolean {
  return refreshToken !== undefined && (now < obtainedAt || now - obtainedAt >= lifetimeMs * RENEWAL_SHARE);
}
