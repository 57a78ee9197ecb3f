export { newKey } from './keys/fresh-key.js';
export { DefaultOrg } from './orgs/default-org.js';
export { RegistryModule } from './registry.module.js';
