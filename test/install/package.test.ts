import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { hasBrowser } from '../../scripts/browser.js';
import { openAs, WAIT } from '../console/tab.js';
import { Http } from '../support/http.js';
import { tempDir } from '../support/server.js';
import { expectMainJob, freshClone, run, serve } from './user.js';

const sources = { tarball: '', 'git URL': '' };
let packed: string[];

beforeAll(async () => {
  const clone = await freshClone();
  const [{ filename, files }] = JSON.parse((await run(clone, 'npm', 'pack', '--json')).stdout);
  packed = files.map(({ path }) => path);
  sources.tarball = join(clone, filename);
  const repository = join(tempDir(), 'skillog.git');
  await run(clone, 'git', 'clone', '--bare', '.', repository);
  sources['git URL'] = `git+${pathToFileURL(repository)}`;
});

it('packs the build, its one bundled dependency and nothing else', () => {
  const shipped =
    /^(package\.json|README\.md|LICENSE|bin\/skillog\.js|schemas\/.+\.json|dist\/(apps|libs)\/.+\.(js|d\.ts|json)|dist\/console\/.+)$/;
  expect(packed).toEqual(expect.arrayContaining(['LICENSE', 'bin/skillog.js', 'dist/apps/cli/src/main.js']));
  const own = packed.filter((path) => !path.startsWith('node_modules/commander/'));
  expect(own.filter((path) => !shipped.test(path) || /\.test\.|\/\./.test(path))).toEqual([]);
});

it.each(['tarball', 'git URL'] as const)('does the main job in a project that installed the %s', async (source) => {
  const project = tempDir();
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  await run(project, 'npm', 'install', '--prefer-offline', sources[source]);
  await expectToServe(join(project, 'node_modules/.bin/skillog'));
});

it.each([
  ['tarball', []],
  ['git URL', ['--install-links']],
] as const)('does the main job when installed globally from the %s', async (source, flags) => {
  const prefix = tempDir();
  await run(tempDir(), 'npm', 'install', '--global', '--prefix', prefix, '--prefer-offline', ...flags, sources[source]);
  await expectToServe(join(prefix, 'bin/skillog'));
});

it('gives a project the SDK and a test server, with their types', async () => {
  const project = tempDir();
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  cpSync(new URL('../../examples/chat-back-end', import.meta.url), project, { recursive: true });
  await run(project, 'npm', 'install', '--prefer-offline', sources.tarball, 'typescript@6.0', '@types/node@20');
  const strictly = ['--noEmit', '--strict', '--checkJs', '--module', 'nodenext', '--types', 'node'];
  await run(project, 'node_modules/.bin/tsc', ...strictly, 'chat.test.js');
  expect((await run(project, 'node', '--test', '--test-reporter=tap')).stdout).toContain('# pass 1');

  // With every other package gone, the client still loads.
  const modules = join(project, 'node_modules');
  for (const name of readdirSync(modules)) if (name !== 'skillog') rmSync(join(modules, name), { recursive: true });
  await run(project, 'node', '--eval', "require('skillog/client').parseSlash('/a')");
});

async function expectToServe(skillog: string) {
  const folder = tempDir();
  const { url } = await serve(folder, skillog, 'serve');
  await expectMainJob(folder, skillog);
  expect((await fetch(`${url}/docs`)).status).toBe(200);
  if (!hasBrowser()) return;
  const { key } = JSON.parse(readFileSync(join(folder, '.skillog/credentials.json'), 'utf8'));
  const { link, field } = await openAs(new Http(url, key));
  await link('/greet').click();
  await expect.poll(() => field('Template').innerText(), WAIT).toBe('Say hi to {{name}}');
}
