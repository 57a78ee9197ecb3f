import { type CommitRecord, type Genesis, parseGenesis, parseRecord, partitionOf } from '#journal';
import { type ReadOnlyLog, scan } from '#log';
import { startProgress } from '../terminal/progress.js';

/** A journal's commits up to fixed offsets, so that every pass over them meets the same ones. */
export class StoredCommits {
  constructor(
    private readonly log: ReadOnlyLog,
    private readonly genesis: Genesis,
    private readonly ends: readonly number[],
  ) {}

  /** Resolves to the number of records that every reader skips: no commit, or one outside its org's partition. */
  async forEach(label: string, visit: (value: string, record: CommitRecord) => void): Promise<number> {
    const total = this.ends.reduce((sum, end) => sum + end, 0);
    const progress = startProgress(label, total);
    let [done, skipped] = [0, 0];
    await scan(this.log, 'journal', this.ends, (partition, value) => {
      const record = parseRecord(value);
      // The genesis has the count that placed the orgs, even if the topic has been given more partitions since.
      const isInPlace = record && partitionOf(record.commit.org, this.genesis.partitions) === partition;
      if (value !== null && isInPlace) visit(value, record);
      else if (!parseGenesis(value)) skipped++;
      progress.update(++done);
    }).finally(() => progress.finish());
    return skipped;
  }
}
