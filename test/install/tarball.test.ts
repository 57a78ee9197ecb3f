import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { expectGlobalInstall, expectLocalInstall, freshClone, installDir, run } from './user.js';

let tarball: string;
let packed: string[];

beforeAll(async () => {
  const clone = await freshClone();
  const [{ filename, files }] = JSON.parse((await run(clone, 'npm', 'pack', '--json')).stdout);
  packed = files.map(({ path }) => path);
  tarball = join(clone, filename);
});

it('packs the build, its one bundled dependency and nothing else', () => {
  const shipped =
    /^(package\.json|README\.md|LICENSE|bin\/skillog\.js|schemas\/.+\.json|dist\/(apps|libs)\/.+\.(js|d\.ts|json)|dist\/console\/.+)$/;
  expect(packed).toEqual(expect.arrayContaining(['LICENSE', 'bin/skillog.js', 'dist/apps/cli/src/main.js']));
  const own = packed.filter((path) => !path.startsWith('node_modules/commander/'));
  expect(own.filter((path) => !shipped.test(path) || /\.test\.|\/\./.test(path))).toEqual([]);
});

it('does the main job in a project that installed it', () => expectLocalInstall(tarball));

it('does the main job when installed globally', () => expectGlobalInstall(tarball));

it('gives a project the SDK and a test server, with their types', async () => {
  const project = installDir();
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  cpSync(new URL('../../examples/chat-back-end', import.meta.url), project, { recursive: true });
  await run(project, 'npm', 'install', tarball, 'typescript@6.0', '@types/node@20');
  const strictly = ['--noEmit', '--strict', '--checkJs', '--module', 'nodenext', '--types', 'node'];
  await run(project, 'node_modules/.bin/tsc', ...strictly, 'chat.test.js');
  expect((await run(project, 'node', '--test', '--test-reporter=tap')).stdout).toContain('# pass 1');

  // The project has not installed the optional package that a container needs.
  const container = "new (require('skillog/testing').SkillogContainer)('skillog')";
  await expect(run(project, 'node', '--eval', container)).rejects.toThrow(/npm install --save-dev testcontainers/);

  // With every other package gone, the client still loads.
  const modules = join(project, 'node_modules');
  for (const name of readdirSync(modules)) if (name !== 'skillog') rmSync(join(modules, name), { recursive: true });
  await run(project, 'node', '--eval', "require('skillog/client').parseSlash('/a')");
});
