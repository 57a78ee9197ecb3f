import { Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { LoginProviders } from '#api';
import { isWebAddress } from '#auth';
import { Route } from '#http';
import { Settings } from './settings.js';

/** Tells clients that have no token yet where to get one. */
@ApiTags('logins')
@Controller()
export class LoginController {
  constructor(private readonly settings: Settings) {}

  @Route('GET /api/login-providers')
  providers(): LoginProviders {
    const { issuers = [], scope = '' } = this.settings.oidc ?? {};
    const providers = issuers.map(({ url, org = null, clientId = null, audiences }) => ({
      issuer: url,
      org,
      clientId,
      scope,
      audiences,
      resource: audiences.find(isWebAddress),
    }));
    return { providers };
  }
}
