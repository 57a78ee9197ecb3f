export * from './login.js';
export type { PendingLogin } from './protocol.js';

/** The requests to an identity provider. They load `openid-client`, which those who use a key never need. */
export const loadProtocol = () => import('./protocol.js');
