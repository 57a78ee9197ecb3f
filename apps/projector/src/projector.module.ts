import { Controller, type DynamicModule, Module } from '@nestjs/common';
import { type Batch, Follows } from '#log';
import { OPTIONS, Projector, type ProjectorOptions } from './projector.js';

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
  static of(options: ProjectorOptions): DynamicModule {
    return { module: ProjectorModule, providers: [{ provide: OPTIONS, useValue: options }] };
  }
}
