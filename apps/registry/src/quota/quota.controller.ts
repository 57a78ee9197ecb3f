import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Quota } from '#api';
import { quotaOf } from '#domain';
import { Answers } from '#http';
import { Authorized, Reads } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('skills')
@Controller('api/quota')
export class QuotaController {
  @Get()
  @Reads('caller')
  @Answers(200, Quota, "The org's use of its skill quota")
  quota(@Authorized() { org }: MemberContext): Quota {
    return quotaOf(org);
  }
}
