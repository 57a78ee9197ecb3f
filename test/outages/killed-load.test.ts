import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { BackupEncoder, partitionOf } from '#journal';
import { endOffsets, SqliteFile } from '#log';
import { describeKafka, kafkaAdmin } from '../kafka/broker.js';
import { cluster } from '../kafka/cluster.js';
import { chainOf, recordsByOrg } from '../support/backups.js';
import { cliOf } from '../support/cli.js';
import { refusalToStart, startServer, tempDir } from '../support/server.js';

/** About 50 MB, so that a load can be caught halfway. The chain of the org `d` breaks early. */
function writeLargeBackup(file: string) {
  const chains = ['a', 'b', 'c', 'd'].map((org) => [org, chainOf(org, 600, 'x'.repeat(20_000))] as const);
  let text = '';
  const encoder = new BackupEncoder((piece) => (text += piece));
  encoder.start(randomUUID(), '2026-01-01T00:00:00.000Z');
  for (let i = 0; i < 600; i++) {
    for (const [org, chain] of chains) if (org !== 'd' || i !== 2) encoder.add(org, chain[i]);
  }
  const summary = encoder.end();
  writeFileSync(file, text);
  return summary;
}

/** Starts a load, and kills it once `written` says that the store has that many records. */
async function killLoadAt(
  records: number,
  written: () => Promise<number>,
  child: ReturnType<ReturnType<typeof cliOf>['start']>,
) {
  const closed = once(child, 'close');
  try {
    await vi.waitUntil(async () => (await written()) >= records, { timeout: 60_000, interval: 5 });
  } finally {
    child.kill('SIGKILL');
  }
  expect(await closed).toEqual([null, 'SIGKILL']);
}

function recordsIn(dir: string) {
  if (!existsSync(join(dir, 'journal.db-wal'))) return 0;
  const file = new SqliteFile(join(dir, 'journal.db'), 2000, 'read');
  const count = Number(file.value('SELECT count(*) FROM journal'));
  file.close();
  return count;
}

it('finishes a load that was killed twice, and lets nothing use the journal meanwhile', async () => {
  const cwd = tempDir();
  const [cli, at] = [cliOf({ cwd }), (name: string) => join(cwd, name)];
  const { records } = writeLargeBackup(at('large.jsonl'));
  const written = async () => recordsIn(at('.skillog'));
  for (const count of [1, 500]) await killLoadAt(count, written, cli.start('load', 'large.jsonl'));

  expect(await refusalToStart({ cwd })).toMatch(/only part of a backup.*run `skillog load` again/);
  expect(await cli.refusal('backup', 'half.jsonl')).toMatch(/only part of a backup/);
  writeLargeBackup(at('other.jsonl'));
  expect(await cli.refusal('load', 'other.jsonl')).toMatch(/part of another backup/);

  expect(await cli.json('load', 'large.jsonl')).toMatchObject({ resumed: true });
  await startServer({ cwd });
  expect(await written()).toBe(records + 2);
  await cli.ok('backup', 'again.jsonl');
  expect(recordsByOrg(at('again.jsonl'))).toEqual(recordsByOrg(at('large.jsonl')));
});

describeKafka('on Kafka', () => {
  it('finishes a killed load, and backs up a journal that was given more partitions', async () => {
    const cwd = tempDir();
    const [cli, skillog] = [cliOf({ cwd }), cluster()];
    const { records } = writeLargeBackup(join(cwd, 'large.jsonl'));
    const { log, values } = await skillog.openLog();
    const written = async () => (await endOffsets(log, 'journal')).reduce((sum, end) => sum + end);
    await killLoadAt(300, written, cli.start('load', 'large.jsonl', ...skillog.store));
    expect(await refusalToStart({ args: skillog.flags() })).toMatch(/run `skillog load` again/);

    // As a retried append would, this puts the offsets out of step with the file.
    const repeated = (await values('journal')).find((value) => value.includes('"org":"a"'));
    await log.append('journal', partitionOf('a', 3), [{ key: 'again', value: repeated }]);
    expect(await cli.json('load', 'large.jsonl', ...skillog.store)).toMatchObject({ resumed: true });
    expect(await written()).toBe(records + 3);
    await (await skillog.start(['projector'])).stop();

    const admin = await kafkaAdmin();
    await admin.createPartitions({ topicPartitions: [{ topic: `${skillog.topicPrefix}.journal`, count: 4 }] });
    await cli.ok('backup', 'again.jsonl', ...skillog.store);
    expect(recordsByOrg(join(cwd, 'again.jsonl'))).toEqual(recordsByOrg(join(cwd, 'large.jsonl')));
  });
});
