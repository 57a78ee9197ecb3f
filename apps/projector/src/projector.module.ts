import { Controller, Module } from '@nestjs/common';
import { type Batch, Follows } from '#log';
import { Lifecycle, type Service, Settings } from '#server';
import { OPTIONS, Projector, type ProjectorOptions } from './projector.js';

@Controller()
class JournalController {
  constructor(private readonly projector: Projector) {}

  @Follows('journal', 'projector')
  onRecords(batch: Batch): Promise<void> {
    return this.projector.project(batch);
  }
}

@Module({
  controllers: [JournalController],
  providers: [
    Projector,
    {
      provide: OPTIONS,
      inject: [Settings, Lifecycle],
      useFactory: ({ kafka }: Settings, { fail }: Lifecycle): ProjectorOptions => ({
        publishes: kafka !== undefined,
        onFailure: fail,
      }),
    },
  ],
})
class ProjectorModule {}

export const projector: Service = { role: 'projector', module: () => ({ module: ProjectorModule }) };
