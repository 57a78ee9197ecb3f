import { Controller } from '@nestjs/common';
import { type Batch, Follows } from '#log';
import { Model } from './model.js';

@Controller()
export class ModelController {
  constructor(private readonly model: Model) {}

  @Follows('model', 'invocation')
  onRecords(batch: Batch): void {
    this.model.apply(batch);
  }
}
