import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, it } from 'vitest';
import { tempDir } from '../support/server.js';
import { expectGlobalInstall, expectLocalInstall, freshClone, run } from './user.js';

let url: string;

beforeAll(async () => {
  const repository = join(tempDir(), 'skillog.git');
  await run(await freshClone(), 'git', 'clone', '--bare', '.', repository);
  url = `git+${pathToFileURL(repository)}`;
});

it('does the main job in a project that installed it', () => expectLocalInstall(url));

it('does the main job when installed globally', () => expectGlobalInstall('--install-links', url));
