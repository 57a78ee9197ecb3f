import { Controller, Get, Param, Post, Res } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { type FastifyAdapter, RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { AcceptsHeader, AnswersAsOpenAi, asSchema, closeSignalOf, NeedsKey } from '#http';
import { Timeouts } from '#limits';
import { Logger } from '#telemetry';
import { CallAuthorizer, type CallContext } from '../access/call-authorizer.js';
import { CallRecorder } from '../calls/call-recorder.js';
import { Calls } from '../calls/calls.js';
import { deprecationWarnings } from '../calls/deprecation.js';
import { UsageReporter } from '../calls/usage-reporter.js';
import { Masking } from '../masking/masking.js';
import { contentsOf, skillsCalledBy } from './called-skills.js';
import { restoredLines, sendFailure, sendJson, sendStream } from './relay.js';
import { Restorer } from './reply/restorer.js';
import { ChatRequest, MAX_CHAT_BODY_BYTES } from './request/request.js';
import { UpstreamError } from './upstream-error.js';
import { Upstream } from './upstream.js';
import { warningHeaderOf } from './warning-header.js';

const BASE = '/api/workspaces/:ws/v1';
const COMPLETIONS = 'chat/completions';

/** A body up to this size is read before its key is checked, so the key is checked only once. */
const SMALL_BODY_BYTES = 1024 * 1024;

@ApiTags('chat')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller(BASE)
export class ChatController {
  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
    private readonly masking: Masking,
    private readonly recorder: CallRecorder,
    private readonly usage: UsageReporter,
    private readonly upstream: Upstream,
    private readonly logger: Logger,
    private readonly timeouts: Timeouts,
    { httpAdapter }: HttpAdapterHost<FastifyAdapter>,
  ) {
    this.allowLargeBodies(httpAdapter.getInstance());
  }

  @Post(COMPLETIONS)
  @RouteConfig({ bodyAsText: true })
  @ApiBody({ schema: asSchema(ChatRequest) })
  @AnswersAsOpenAi('Chat with the LLM server: calls are compiled, text is masked, and the reply is restored')
  complete(@Param('ws') ws: string, @Res() reply: FastifyReply): Promise<void> {
    return this.answer(reply, async (signal) => {
      const text = (reply.request.body as string | undefined) ?? '';
      const { ctx, skill, body, restorer, wantsStream } = await this.authorizer.authorize(reply, (ctx) =>
        this.prepare(ctx, ws, text),
      );
      for (const warning of skill ? deprecationWarnings(skill) : [])
        reply.header('skillog-warning', warningHeaderOf(warning));
      const answer = await this.upstream.send(COMPLETIONS, signal, body);
      // Clients repeat a request that the LLM server refuses, so a call counts only once that server has taken it.
      if (skill) this.usage.count(ctx, ws, skill);
      if (answer.isStream(wantsStream))
        await sendStream(reply, restoredLines(answer.events(), restorer, this.logger), this.timeouts.stallMs);
      else sendJson(reply, await restorer.whole(await answer.json()));
    });
  }

  @Get('models')
  @AnswersAsOpenAi("List the LLM server's models. A service key needs no On-Behalf-Of")
  models(@Param('ws') ws: string, @Res() reply: FastifyReply): Promise<void> {
    return this.answer(reply, async (signal) => {
      await this.authorizer.authorizeWorkspace(reply, ws);
      sendJson(reply, await (await this.upstream.send('models', signal)).json());
    });
  }

  @Get('status')
  @AnswersAsOpenAi('Whether there is an LLM server, as `configured`. It is not contacted')
  async status(@Param('ws') ws: string, @Res({ passthrough: true }) reply: FastifyReply) {
    await this.authorizer.authorizeWorkspace(reply, ws);
    return { configured: this.upstream.isConfigured };
  }

  private async prepare(ctx: CallContext, workspaceId: string, body: string) {
    const callable = this.calls.callableBy(ctx, workspaceId);
    this.upstream.requireConfigured();
    const called = skillsCalledBy(await this.masking.run(ctx, 'commands', { body }), callable);
    const masked = await this.masking.run(ctx, 'chat', { body, skills: contentsOf(called) });
    const { turn, restoreContext, wantsJson, wantsStream } = masked;
    const skill = called.get(turn?.command ?? '');
    if (turn) this.recorder.recordMessage(ctx, workspaceId, skill, turn.counts);
    return { ctx, skill, body: masked.body, restorer: new Restorer(restoreContext, wantsJson), wantsStream };
  }

  private async answer(reply: FastifyReply, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    try {
      await work(closeSignalOf(reply));
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      sendFailure(reply, error);
    }
  }

  /**
   * Raises the route's body limit, for which Nest has no decorator. The key is checked before a
   * large body is read, so that an unknown caller cannot fill the memory.
   */
  private allowLargeBodies(fastify: FastifyInstance): void {
    fastify.addHook('onRoute', (route) => {
      if (route.url !== `${BASE}/${COMPLETIONS}`) return;
      route.bodyLimit = MAX_CHAT_BODY_BYTES;
      route.onRequest = async ({ headers }, reply) => {
        const isSmall = Number(headers['content-length']) <= SMALL_BODY_BYTES;
        if (!isSmall) await this.authorizer.requireKnownKey(reply);
      };
    });
  }
}
