import { Command } from 'commander';
import { addFlags, type GivenFlags, messageOf, SERVE_FLAGS, SERVE_HELP } from './config/index.js';
import { Server, type Service } from './server.js';
import { readSettings } from './settings.js';

/** Runs a server as the whole process, until a signal or a failure ends both. */
export async function runServer(flags: GivenFlags, services: readonly Service[]): Promise<never> {
  const server = new Server(readSettings(flags, process.env), services);
  // The same signal sent again finds no listener, and ends the process at once.
  const signal = new Promise((resolve) => ['SIGINT', 'SIGTERM'].forEach((name) => process.once(name, resolve)));
  const running = server.start().then(({ greeting }) => {
    process.stdout.write(greeting);
    return server.failure;
  });
  await Promise.race([signal, running]).catch(reportFailure);
  await server.close().catch(reportFailure);
  // A start that was cut short may still be waiting for a broker.
  process.exit();
}

/** The `main` of one service: `skillog serve --role ROLE`, without loading the other services. */
export async function runRole(service: Service): Promise<void> {
  const { role } = service;
  const command = new Command(`skillog-${role}`)
    .description(`Run Skillog's ${role} service alone, on Kafka`)
    .addHelpText('after', SERVE_HELP);
  const help = `${role}, the only one that this program runs`;
  const flags = addFlags(command, { ...SERVE_FLAGS, role: { ...SERVE_FLAGS.role, help } });
  command.parse();
  // A log reader that has gone away must not stop the server.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  await runServer({ role, ...flags }, [service]).catch(reportFailure);
}

/** A message can quote a broker, so its control characters are kept from the terminal. */
function reportFailure(error: unknown): void {
  process.stderr.write(`error: ${messageOf(error).replace(/\p{Cc}/gu, ' ')}\n`);
  process.exitCode = 1;
}
