import { Controller } from '@nestjs/common';
import { type Batch, Follows } from '#log';
import { Replica } from './replica.js';

@Controller()
export class JournalController {
  constructor(private readonly replica: Replica) {}

  @Follows('journal', 'registry')
  onRecords(batch: Batch): void {
    this.replica.apply(batch);
  }
}
