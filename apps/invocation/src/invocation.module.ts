import { type DynamicModule, Module } from '@nestjs/common';
import { CallsController } from './calls/calls.controller.js';
import { Calls } from './calls/calls.js';
import { Tally } from './calls/tally.js';
import { ChatController } from './chat/chat.controller.js';
import { Upstream } from './chat/upstream.js';
import { CallAuthorizer } from './access/call-authorizer.js';
import { Masking } from './masking/masking.js';
import { Recognizer } from './masking/recognizer.js';
import { WorkerPool } from './masking/worker-pool.js';
import { Listeners } from './mcp/listeners.js';
import { McpController } from './mcp/mcp.controller.js';
import { Backlog } from './model/backlog.js';
import { ModelController } from './model/model.controller.js';
import { Model } from './model/model.js';
import { OPTIONS, type InvocationOptions } from './options.js';
import { ToolsController } from './tools/tools.controller.js';

@Module({
  controllers: [ModelController, CallsController, ChatController, ToolsController, McpController],
  providers: [Model, Backlog, CallAuthorizer, Calls, Masking, WorkerPool, Recognizer, Tally, Upstream, Listeners],
})
export class InvocationModule {
  static of(options: InvocationOptions): DynamicModule {
    return { module: InvocationModule, providers: [{ provide: OPTIONS, useValue: options }] };
  }
}
