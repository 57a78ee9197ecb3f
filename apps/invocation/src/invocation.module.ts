import { Module } from '@nestjs/common';
import { OrgLookup } from '#auth';
import { FileReader } from '#files';
import { projectionControllers } from '#projection';
import type { Service } from '#server';
import { CallsController } from './calls/calls.controller.js';
import { Calls } from './calls/calls.js';
import { CallRecorder } from './calls/call-recorder.js';
import { UsageReporter } from './calls/usage-reporter.js';
import { ChatController } from './chat/chat.controller.js';
import { StagesController } from './chat/stages.controller.js';
import { Upstream } from './chat/upstream.js';
import { CallAuthorizer } from './access/call-authorizer.js';
import { Masking } from './masking/masking.js';
import { Recognizer } from './masking/recognizer.js';
import { WorkerPool } from './masking/worker-pool.js';
import { ChangeNotifier } from './mcp/change-notifier.js';
import { McpController } from './mcp/mcp.controller.js';
import { ReadLimit } from './mcp/read-limit.js';
import { Backlog } from './model/backlog.js';
import { Model } from './model/model.js';
import { ToolsController } from './calls/tools.controller.js';

@Module({
  controllers: [
    ...projectionControllers(Model),
    CallsController,
    ChatController,
    StagesController,
    ToolsController,
    McpController,
  ],
  providers: [
    Model,
    Backlog,
    CallAuthorizer,
    Calls,
    Masking,
    WorkerPool,
    Recognizer,
    CallRecorder,
    UsageReporter,
    Upstream,
    ChangeNotifier,
    FileReader,
    ReadLimit,
    { provide: OrgLookup, inject: [Model], useFactory: (model: Model) => new OrgLookup((id) => model.org(id)) },
  ],
  exports: [OrgLookup],
})
class InvocationModule {}

export const invocation: Service = { role: 'invocation', module: () => ({ module: InvocationModule }) };
