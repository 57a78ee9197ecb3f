import { Controller, Module } from '@nestjs/common';
import { type Batch, Follows } from '#log';
import { Projector } from './projector.js';

@Controller()
class JournalController {
  constructor(private readonly projector: Projector) {}

  @Follows('journal', 'projector')
  onRecords(batch: Batch): Promise<void> {
    return this.projector.project(batch);
  }
}

@Module({ controllers: [JournalController], providers: [Projector] })
export class ProjectorModule {}
