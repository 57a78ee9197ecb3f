import { Body, Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { DlpPolicy, NewDlpPolicy, UnmaskedText, UnmaskRequest } from '#api';
import { checkPolicy, masksIn, Sealer, unknownMasksIn, unmask } from '#dlp';
import { policyOf, policyVersionOf, recordUnmasking, setPolicy } from '#domain';
import { AcceptsHeader, ifMatchOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

const MAX_MASKS_RECORDED = 100;

@ApiTags('dlp')
@Controller()
export class DlpController {
  constructor(private readonly sealer: Sealer) {}

  @Route('GET /api/dlp/policy')
  @Reads('admin')
  policy(@Authorized() ctx: MemberContext): DlpPolicy {
    ctx.tag(policyVersionOf(ctx.org));
    return policyOf(ctx.org);
  }

  @Route('PUT /api/dlp/policy')
  @Writes('admin')
  @AcceptsHeader('If-Match')
  async setPolicy(@Authorized() ctx: MemberContext, @Body() body: NewDlpPolicy): Promise<DlpPolicy> {
    const policy = checkPolicy(body);
    const ifVersion = ifMatchOf(ctx.exchange.request);
    const version = await ctx.write(
      ({ org }) => setPolicy(org, policy, ifVersion),
      ([event], { org }) => event?.seq ?? policyVersionOf(org),
    );
    ctx.tag(version);
    return policy;
  }

  @Route('POST /api/dlp/unmask')
  @Writes('admin')
  async unmask(
    @Authorized() ctx: MemberContext,
    @Body() { sealed, text, reason }: UnmaskRequest,
  ): Promise<UnmaskedText> {
    const { userId, originals } = this.sealer.open(ctx.org.id, sealed);
    const restored = unmask(text, originals);
    await ctx.write(() => recordUnmasking(userId, masksIn(text, originals).slice(0, MAX_MASKS_RECORDED), reason));
    const unknownMasks = unknownMasksIn(text, originals);
    return { text: restored, ...(unknownMasks.length > 0 && { unknownMasks }) };
  }
}
