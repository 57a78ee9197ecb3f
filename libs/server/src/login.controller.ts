import { Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { LoginProviders } from '#api';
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
    const providers = issuers.map(({ url, org = null, clientId = null, audiences }) => {
      const resource = audiences.find((audience) => /^https?:\/\//.test(audience));
      return { issuer: url, org, clientId, scope, audiences, resource };
    });
    return { providers };
  }
}
