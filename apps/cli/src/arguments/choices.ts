import type * as api from '#api';

// Copies that the compiler holds equal to the originals. Loading `#api` itself would double the time to start.
export const SCOPES: typeof api.SCOPES = ['personal', 'workspace', 'global'];
export const ORIGINS: typeof api.ORIGINS = ['custom', 'builtin', 'marketplace'];
export const TIERS: typeof api.TIERS = ['community', 'enterprise'];
export const ORG_ROLES: typeof api.ORG_ROLES = ['admin', 'member'];
export const WORKSPACE_ROLES: typeof api.WORKSPACE_ROLES = ['viewer', 'editor', 'owner'];
