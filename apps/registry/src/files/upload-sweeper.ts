import { Injectable } from '@nestjs/common';
import { dropOldUploads } from '#domain';
import { Timeouts } from '#limits';
import { Lifecycle } from '#server';
import { Logger } from '#telemetry';
import { systemCommand } from '../journal/command.js';
import { Replica } from '../journal/replica.js';
import { Writer } from '../journal/writer.js';

/** How many times an upload is looked at during its lifetime. */
const SWEEPS = 6;

/**
 * Erases the files of uploads that were cut short, which no erasure of a version could reach. Every
 * registry does it: of two that try at once, the second finds nothing left.
 */
@Injectable()
export class UploadSweeper {
  constructor(
    private readonly replica: Replica,
    private readonly writer: Writer,
    private readonly timeouts: Timeouts,
    logger: Logger,
    { stopping }: Lifecycle,
  ) {
    const sweep = () =>
      void this.sweep().catch((error: unknown) => {
        if (!stopping.aborted) logger.warn({ err: error }, 'Unfinished uploads could not be erased yet');
      });
    void replica.ready.then(() => {
      if (stopping.aborted) return;
      const timer = setInterval(sweep, timeouts.uploadLifetimeMs / SWEEPS);
      stopping.addEventListener('abort', () => clearInterval(timer));
      sweep();
    });
  }

  private async sweep(): Promise<void> {
    for (const { state } of this.replica.fold.orgs.values()) {
      if (state.get('status') || state.all('uploads').length === 0) continue;
      const command = systemCommand(
        state.id,
        (org, time) => dropOldUploads(org, Date.parse(time) - this.timeouts.uploadLifetimeMs),
        (events) => events.length > 0,
      );
      while ((await this.writer.execute(command)).result);
    }
  }
}
