import type { Command } from 'commander';
import { clientCommand, commandGroup } from '../arguments/declare.js';
import { pickWorkspace } from '../lookup/placement.js';
import type { CommonOptions } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { printSecret, report, say } from '../terminal/output.js';

export function catalogCommand(): Command {
  const description = "Manage the addresses from which other installers get a workspace's skills";
  return commandGroup('catalog', description, 'skillog catalog create', [create(), list(), remove()]);
}

const create = () =>
  clientCommand('create', 'Create a catalog and print its address, once')
    .example('skillog catalog create --workspace general --name laptops')
    .option('--workspace <id>', 'whose skills it serves, with the global ones, to anyone who has the address')
    .option('--name <text>', 'what it is for')
    .asMember(async (session, options: CommonOptions & { workspace?: string; name?: string }) => {
      const workspaceId = await pickWorkspace(session, options);
      const catalog = await session.client.catalogs.create({ workspaceId, name: options.name });
      printSecret(options, catalog, {
        key: catalog.url,
        noun: 'address',
        done: `Created the catalog ${catalog.id} of ${workspaceId}.`,
        remedy: `Run \`skillog catalog delete ${catalog.id}\`, then create another.`,
      });
      if (options.json) return;
      say(
        'Install with: DISABLE_TELEMETRY=1 npx skills add ADDRESS',
        'Without that variable, the installer sends the address to its makers.',
      );
    });

const list = () =>
  clientCommand('list', "List the org's catalogs")
    .example('skillog catalog list')
    .asMember(({ client }, options: CommonOptions) =>
      printList(options, client.catalogs.list(), {
        columns: {
          ID: ({ id }) => id,
          WORKSPACE: ({ workspaceId }) => workspaceId,
          CREATED: ({ createdAt }) => createdAt,
          BY: ({ createdBy }) => createdBy,
          NAME: ({ name }) => name,
        },
        whenEmpty: 'There are no catalogs.',
      }),
    );

const remove = () =>
  clientCommand('delete', 'End a catalog at once')
    .example('skillog catalog delete ID')
    .argument('<id>', 'its id, from `skillog catalog list`')
    .asMember(async ({ client }, id: string, options: CommonOptions) => {
      await client.catalogs.delete(id);
      report(options, { id }, `Ended the catalog ${id}.`);
    });
