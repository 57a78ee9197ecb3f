import { Controller, type DynamicModule, Module } from '@nestjs/common';
import { type Batch, Follows } from '#log';
import { Projector, PUBLISHES } from './projector.js';

@Controller()
class JournalController {
  constructor(private readonly projector: Projector) {}

  @Follows('journal', 'projector')
  onRecords(batch: Batch): Promise<void> {
    return this.projector.project(batch);
  }
}

@Module({ controllers: [JournalController], providers: [Projector] })
export class ProjectorModule {
  /** `publishes` is false on the embedded log, whose `events` topic nobody could read. */
  static of({ publishes }: { publishes: boolean }): DynamicModule {
    return { module: ProjectorModule, providers: [{ provide: PUBLISHES, useValue: publishes }] };
  }
}
