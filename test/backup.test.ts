import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { encodeGenesis } from '#journal';
import { openSqliteLog } from '#log';
import { auditExport, chainOf, expectBackupUnderWrites, recordsByOrg } from './support/backups.js';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer, tempDir } from './support/server.js';

function newFolder() {
  const cwd = tempDir();
  return { cwd, cli: cliOf({ cwd }), at: (...names: string[]) => join(cwd, ...names) };
}

describe('a backup of a running server', () => {
  const { cwd, cli, at } = newFolder();
  const ERASED = 'The Wintermute merger closes on Friday';
  let server, org, skill;

  beforeAll(async () => {
    server = await startServer({ cwd, args: ['--rate-limit', '0'], ownProcess: true });
    org = await createOrg(server.operator);
    skill = await createSkill(org.admin, 'memo', { template: `${ERASED} {{input}}` });
    await ok(org.admin.patch(`/api/skills/${skill.id}`, { template: 'Memo: {{input}}' }));
    await ok(org.admin.post(`/api/skills/${skill.id}/erase`, { versions: [1], reason: 'a leak' }));
    await cli.ok('backup', 'b.jsonl');
  });

  it('drops erased text for good, and tells a newcomer how to get in', async () => {
    expect(recordsByOrg(at('b.jsonl'))[org.id]).toBe(await auditExport(org.admin));
    expect(statSync(at('b.jsonl')).mode & 0o777).toBe(0o600);
    const fresh = newFolder();
    expect((await fresh.cli.ok('load', at('b.jsonl'))).stderr).toMatch(/keys keep working.*credentials\.json/);
    const restored = await startServer({ cwd: fresh.cwd, env: {} });

    expect((await ok(org.admin.at(restored.url).invoke('/memo hi'))).prompt).toBe('Memo: hi');
    expect((await org.admin.at(restored.url).get(`/api/skills/${skill.id}/versions/1`)).status).toBe(410);
    expect(restored.output.stdout).toContain('org admin-key ORG USER');
    const { key } = await fresh.cli.json('org', 'admin-key', org.id, 'root');
    await createSkill(restored.operator.as(key), 'more');

    const holdsText = (dir) => readdirSync(dir).some((name) => readFileSync(join(dir, name)).includes(ERASED));
    expect([holdsText(at('.skillog')), holdsText(fresh.at('.skillog'))]).toEqual([true, false]);
    expect(readFileSync(at('b.jsonl'), 'utf8')).not.toContain(ERASED);
    await restored.stop();
  });

  it('holds all that was answered before it, and a true beginning of what was written meanwhile', async () => {
    const result = await expectBackupUnderWrites(server.operator, at('busy.jsonl'), () =>
      cli.with({ ownProcess: true }).json('backup', 'busy.jsonl'),
    );
    expect(result).toMatchObject({ orgs: 3, skipped: 0, faults: [] });
    await cli.ok('load', 'busy.jsonl', '--data', 'busy');
  });

  it('loads the same with a BOM and CRLF, and only once', async () => {
    writeFileSync(at('windows.jsonl'), `\uFEFF${readFileSync(at('b.jsonl'), 'utf8').replaceAll('\n', '\r\n')}`);
    const there = cli.with({ env: { SKILLOG_DATA: 'a 100% odd #name?' } });
    await there.ok('load', 'windows.jsonl');
    expect(await there.refusal('load', 'b.jsonl')).toMatch(/already holds data: all of b.jsonl was loaded/);
    await there.ok('backup', 'windows.jsonl');
    expect(recordsByOrg(at('windows.jsonl'))).toEqual(recordsByOrg(at('b.jsonl')));
  });

  it('is not loaded when cut or altered, and neither is an audit export', async () => {
    const text = readFileSync(at('b.jsonl'), 'utf8');
    for (const [bad, cause] of [
      [text.slice(0, -30), /cut short/],
      [text.replace('Memo:', 'Mema:'), /damaged or altered/],
      [await auditExport(org.admin), /audit export, not a backup/],
    ]) {
      writeFileSync(at('bad.jsonl'), bad);
      expect(await cli.refusal('load', 'bad.jsonl', '--data', 'never')).toMatch(cause);
    }
    expect(existsSync(at('never'))).toBe(false);
  });

  it('replaces no other file, and needs a store', async () => {
    writeFileSync(at('notes.txt'), 'mine');
    const names = readdirSync(cwd);
    for (const file of ['notes.txt', '.skillog/journal.db', '.skillog']) {
      expect(await cli.refusal('backup', file)).toMatch(/exists and is not a backup/);
    }
    expect(await cli.refusal('backup', 'new.jsonl', '--data', 'typo')).toMatch(/no typo.journal.db. Check --data/);
    expect([readFileSync(at('notes.txt'), 'utf8'), readdirSync(cwd)]).toEqual(['mine', names]);
  });

  it('is not loaded into a folder in use, or over data', async () => {
    expect(await cli.refusal('load', 'b.jsonl')).toMatch(/Another Skillog server is using/);
    await server.stop();
    const journal = readFileSync(at('.skillog', 'journal.db'));
    expect(await cli.refusal('load', 'b.jsonl')).toMatch(/already holds data[^]*new folder with --data/);
    expect(readFileSync(at('.skillog', 'journal.db')).equals(journal)).toBe(true);
  });
});

it('copies damaged orgs whole and says so, but leaves out lost races and garbage', async () => {
  const { cli, at } = newFolder();
  const [good, broken, [altered]] = [chainOf('good', 2), chainOf('broken', 4), chainOf('altered', 1)];
  const kept = {
    good,
    broken: broken.toSpliced(1, 1),
    altered: [altered.replace('"text":"text"', '"text":"forged"')],
  };
  const values = [encodeGenesis('j', 1), ...Object.values(kept).flat(), good[1], ...chainOf('good', 1), 'garbage'];
  const log = openSqliteLog(at('.skillog'));
  await log.append(
    'journal',
    0,
    values.map((value) => ({ key: 'k', value })),
  );
  await log.close();

  const { stdout, stderr } = await cli.ok('backup', 'b.jsonl', '--json');
  const faults = [
    { org: 'broken', fault: 'broken' },
    { org: 'altered', fault: 'incomplete' },
  ];
  expect(JSON.parse(stdout)).toMatchObject({ records: 6, skipped: 1, faults });
  expect(stderr).toMatch(/org broken is DAMAGED[^]*org altered is DAMAGED/);
  const joined = Object.entries(kept).map(([org, records]) => [org, records.join('')]);
  expect(recordsByOrg(at('b.jsonl'))).toEqual(Object.fromEntries(joined));
  expect(await cli.json('load', 'b.jsonl', '--data', 'copy')).toMatchObject({ records: 6, faults });
});
