import { Controller, Param, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type Invocation, type Stages, StagesRequest } from '#api';
import { AcceptsHeader, NeedsKey, Route } from '#http';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { bodyCheck } from '../body-check.js';
import { Calls, labelWarnings, shownOf } from '../calls/calls.js';
import { deprecationWarnings } from '../calls/deprecation.js';
import { Masking } from '../masking/masking.js';
import { contentsOf, skillsCalledBy } from './called-skills.js';

const stagesRequestOf = bodyCheck(StagesRequest);

/**
 * Runs a conversation through the gateway's own masking, and sends it to no LLM. A single call cannot
 * tell what the LLM gets, because masks are numbered across all messages, replies included.
 */
@ApiTags('chat')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller()
export class StagesController {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
    private readonly masking: Masking,
  ) {}

  @Route('POST /api/workspaces/:ws/stages')
  async stages(@Param('ws') ws: string, @Res({ passthrough: true }) reply: FastifyReply): Promise<Stages> {
    return await this.authorizer.authorize(reply, (ctx) => this.stagesOf(ctx, ws, stagesRequestOf(reply.request.body)));
  }

  private async stagesOf(ctx: CallContext, workspaceId: string, { history, message }: StagesRequest): Promise<Stages> {
    const callable = this.calls.callableBy(ctx, workspaceId);
    const body = JSON.stringify({ messages: [...history, { role: 'user', content: message }] });
    const called = skillsCalledBy(await this.masking.run(ctx, 'commands', { body }), callable);
    const { messages, masks, call, ofLast } = await this.masking.run(ctx, 'stages', {
      body,
      skills: contentsOf(called),
    });

    const skill = call && called.get(call.name);
    const common = { message, ...ofLast, stale: ctx.stale };
    const invocation: Invocation = skill
      ? {
          kind: 'skill',
          skill: shownOf(skill),
          ...call.result,
          warnings: [...deprecationWarnings(skill), ...call.result.warnings],
          ...common,
        }
      : {
          kind: 'message',
          maskedMessage: messages.at(-1)?.content ?? '',
          warnings: labelWarnings(callable, message),
          ...common,
        };
    return { invocation, messages, masks };
  }
}
