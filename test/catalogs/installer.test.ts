// Installs from a catalog with the real `skills` package.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createCatalog, digestOf } from '../support/catalog.js';
import { cliOf } from '../support/cli.js';
import { ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';

const INSTALLER = fileURLToPath(new URL('../../node_modules/skills/bin/cli.mjs', import.meta.url));

const { operator } = await startServer();

/** Runs `skills add` in a new home folder, and gives the files that it wrote by their paths. */
async function install(url: string) {
  const home = tempDir();
  const args = [INSTALLER, 'add', url, '--yes', '--agent', 'claude-code', '--copy'];
  const env = { HOME: home, DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1' };
  await promisify(execFile)(process.execPath, args, { cwd: home, env });
  const root = join(home, '.claude/skills');
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path)]));
}

const digestsOf = (files: Record<string, Buffer>) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, digestOf(bytes)]));

async function catalogOfImported(files: Record<string, Buffer | string>) {
  const catalog = await createCatalog(operator);
  const cwd = tempDir();
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), bytes);
  }
  const env = { SKILLOG_URL: catalog.admin.url, SKILLOG_KEY: catalog.admin.key! };
  await cliOf({ cwd, env }).ok('import', '.', '--scope', 'global');
  return catalog;
}

test('an imported folder installs with the same bytes, until the catalog is ended', async () => {
  const files = {
    'pdf/SKILL.md': Buffer.from(
      '---\r\nname: pdf\r\ndescription: "Fills forms"\r\ndisable-model-invocation: true\r\n---\r\nFill it.',
    ),
    'pdf/assets/blank.bin': randomBytes(70_000),
    'pdf/empty': Buffer.alloc(0),
    'pdf/参考/表单 说明.md': Buffer.from('说明'),
    [`pdf/${'d'.repeat(120)}/${'é'.repeat(50)}`]: Buffer.from('deep'),
    'plain/SKILL.md': Buffer.from('---\nname: plain\ndescription: Has no files\n---\n\nBe plain.\n'),
  };
  const { admin, id, url } = await catalogOfImported(files);
  expect(digestsOf(await install(url))).toEqual(digestsOf(files));

  await ok(admin.delete(`/api/catalogs/${id}`));
  await expect(install(url)).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining('No skills found') });
});

test('skills that the installer would skip as they are get installed too', async () => {
  const { admin, url, index } = await catalogOfImported({
    'lower-case/skill.md': '---\nname: lower-case\ndescription: Has a small name\n---\nDo it.\n',
    'no-name/SKILL.md': '---\ndescription: Has no name\ndisable-model-invocation: true\n---\nDo it.\n',
    'no-front-matter/SKILL.md': 'Do it.\n',
    'bad-yaml/SKILL.md': '---\nname: bad-yaml\ndescription: Use when: asked\n---\nDo it.\n',
  });
  await createSkill(admin, 'no-description', { scope: 'global', description: '' });
  await createSkill(admin, 'long', { scope: 'global', description: `.${'🙂'.repeat(600)}` });

  const installed = await install(url);
  const slugs = ['bad-yaml', 'long', 'lower-case', 'no-description', 'no-front-matter', 'no-name'];
  expect(Object.keys(installed).sort()).toEqual(slugs.map((slug) => `${slug}/SKILL.md`));
  expect(String(installed['no-name/SKILL.md'])).toMatch(/^disable-model-invocation: true$.*Do it\./ms);
  expect(await index()).toContainEqual(expect.objectContaining({ description: `.${'🙂'.repeat(511)}` }));
});
