import { onTestFinished } from 'vitest';
import type { Journal } from '#log';
import { type Projection, ProjectionRunner } from '#projection';
import { createLogger, Telemetry } from '#telemetry';

/** A projection runner without Nest. `output` has its log, and `failures` what would stop a server. */
export function runnerOn(journal: Journal, folder: string) {
  const [output, failures] = [[] as string[], [] as unknown[]];
  const logger = createLogger('info', { write: (line: string) => output.push(line) });
  const telemetry = new Telemetry();
  const onFailure = (error: unknown) => void failures.push(error);
  const runner = new ProjectionRunner({ journal, logger, telemetry, folder, replay: false, onFailure });
  onTestFinished(() => runner.close());

  /** Resolves once the projections have caught up. */
  function run(...projections: Projection[]) {
    for (const projection of projections) {
      runner.register(projection.name, projection);
      runner.addHandler(projection.name, async (batch) => projection.apply(batch), true);
    }
    runner.listen(() => undefined);
    return runner.whenReady();
  }
  return { runner, logger, telemetry, output, failures, run };
}
