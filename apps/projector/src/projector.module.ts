import { Module } from '@nestjs/common';
import { projectionControllers } from '#projection';
import type { Service } from '#server';
import { ModelProgress } from './model-progress.js';
import { EmbeddedProjector, KafkaProjector } from './projector.js';

@Module({})
class ProjectorModule {}

export const projector: Service = {
  role: 'projector',
  module({ kafka }) {
    const providers = kafka ? [KafkaProjector, ModelProgress] : [EmbeddedProjector];
    return { module: ProjectorModule, providers, controllers: projectionControllers(...providers) };
  },
};
