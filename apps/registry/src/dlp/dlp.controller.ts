import { Body, Controller, Get, Post, Put } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { DlpPolicy, UnmaskedText, type UnmaskRequest } from '#api';
import { checkPolicy, masksIn, Sealer, unmask } from '#dlp';
import { policyOf, policyVersionOf, recordUnmasking, setPolicy } from '#domain';
import { Answers, AcceptsHeader, ifMatchOf, kinds, Optional, Required } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

const MAX_MASKS_RECORDED = 100;

/** The rules of a policy are checked with the detectors that have to run it. */
class PolicyBody {
  @Optional(kinds.flag, 'Default: true')
  enabled?: boolean;

  @Optional(kinds.checkedLater(DlpPolicy.properties.types), 'mask, block or allow, by type. Default: mask')
  types?: unknown;

  @Optional(kinds.checkedLater(DlpPolicy.properties.regions))
  regions?: unknown;

  @Optional(kinds.checkedLater(DlpPolicy.properties.patterns))
  patterns?: unknown;

  @Optional(kinds.checkedLater(DlpPolicy.properties.terms))
  terms?: unknown;

  @Optional(kinds.checkedLater(DlpPolicy.properties.restoreInUrls))
  restoreInUrls?: unknown;
}

class UnmaskBody implements UnmaskRequest {
  @Required(kinds.text)
  sealed!: string;

  @Required(kinds.text, 'Any text with masks in it')
  text!: string;

  @Required(kinds.reason, 'Why; it is recorded in the journal')
  reason!: string;
}

@ApiTags('dlp')
@Controller('api/dlp')
export class DlpController {
  constructor(private readonly sealer: Sealer) {}

  @Get('policy')
  @Reads('admin')
  @Answers(200, DlpPolicy, "Read the org's masking policy")
  policy(@Authorized() ctx: MemberContext): DlpPolicy {
    ctx.tag(policyVersionOf(ctx.org));
    return policyOf(ctx.org);
  }

  @Put('policy')
  @Writes('admin')
  @AcceptsHeader('If-Match')
  @Answers(200, DlpPolicy, 'Replace the policy whole; a field that is left out takes its default')
  async setPolicy(@Authorized() ctx: MemberContext, @Body() body: PolicyBody): Promise<DlpPolicy> {
    const policy = checkPolicy(body);
    const ifVersion = ifMatchOf(ctx.exchange.request);
    const version = await ctx.write(
      ({ org }) => setPolicy(org, policy, ifVersion),
      ([event], { org }) => event?.seq ?? policyVersionOf(org),
    );
    ctx.tag(version);
    return policy;
  }

  @Post('unmask')
  @Writes('admin')
  @Answers(200, UnmaskedText, 'Put the originals back into a text; it is answered only once it has been recorded')
  async unmask(@Authorized() ctx: MemberContext, @Body() { sealed, text, reason }: UnmaskBody): Promise<UnmaskedText> {
    const { userId, originals } = this.sealer.open(ctx.org.id, sealed);
    const restored = unmask(text, originals);
    await ctx.write(() => recordUnmasking(userId, masksIn(text, originals).slice(0, MAX_MASKS_RECORDED), reason));
    return { text: restored };
  }
}
