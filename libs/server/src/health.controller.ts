import { Controller, Get, Header } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Type } from '@sinclair/typebox';
import { Registry } from 'prom-client';
import { Refusal } from '#api';
import { Documented } from '#http';
import { ProjectionRunner } from '#projection';
import { Telemetry } from '#telemetry';
import { Lifecycle } from './lifecycle.js';
import { Settings } from './settings.js';

const Status = Type.Object({ status: Type.String(), detail: Type.Optional(Type.String()) });

const DISK_FULL = {
  status: 'disk_full',
  detail:
    "The data folder's disk is full. Calls and revocations go on, but other requests may get 503. Free some space.",
};

@ApiTags('operations')
@Controller()
export class HealthController {
  constructor(
    private readonly lifecycle: Lifecycle,
    private readonly runner: ProjectionRunner,
    private readonly settings: Settings,
    private readonly telemetry: Telemetry,
  ) {}

  @Get('healthz')
  @Documented({ summary: 'Whether the process is up', answer: Status })
  health() {
    return { status: 'ok' };
  }

  /**
   * An outage fails this check only after `--max-stale`, because a load balancer would otherwise
   * cut off the stale answers too. A full disk shows only in the body, because calls and
   * revocations still work.
   */
  @Get('readyz')
  @Documented({
    summary: 'Whether the server has caught up with the journal, and whether its disk is full',
    answer: Status,
  })
  ready() {
    if (this.lifecycle.isStarted && this.runner.stalenessMs <= this.settings.maxStaleMs) {
      return this.telemetry.isDiskFull ? DISK_FULL : { status: 'ready' };
    }
    throw new Refusal('unavailable', 'This server has not caught up with the journal. Check Kafka and the projector.');
  }

  @Get('metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @Documented({ summary: 'Prometheus metrics', produces: 'text/plain' })
  metrics(): Promise<string> {
    return this.telemetry.metrics();
  }
}
