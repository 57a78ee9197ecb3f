import { Command } from 'commander';
import type { Service } from '#server';
import { addFlags, SERVE_FLAGS, SERVE_HELP } from '#server/config';

/** The three services. They are loaded late, so that the other commands start without Nest. */
export async function allServices(): Promise<Service[]> {
  const { registry } = await import('#registry');
  const { projector } = await import('#projector');
  const { invocation } = await import('#invocation');
  return [registry, projector, invocation];
}

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('Run Skillog, on its embedded log or on Kafka')
    .addHelpText('after', SERVE_HELP);
  const flags = addFlags(command, SERVE_FLAGS);
  return command.action(async () => {
    const { runServer } = await import('#server');
    await runServer(flags, await allServices());
  });
}
