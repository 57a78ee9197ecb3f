import { hashLine, Survey } from '#journal';
import type { BackupRecord } from './read-backup.js';
import type { StoredCommits } from './stored-commits.js';

/**
 * The records that an earlier run of a load has written. Offsets cannot tell, since a retried append may repeat
 * records. Each org's chain can, up to a break; after one, records are known by their hashes.
 */
export class LoadedRecords {
  private readonly stored = new Survey();
  private readonly afterBreak = new Map<string, number>();
  private readonly met = new Map<string, number>();

  static async among(commits: StoredCommits): Promise<LoadedRecords> {
    const loaded = new LoadedRecords();
    await commits.forEach('Finding where to resume', (value, record) => {
      if (loaded.stored.add(record) === 'broken') increase(loaded.afterBreak, hashLine(value), 1);
    });
    return loaded;
  }

  /** To be asked once of each record of the backup, in order. */
  includes({ value, record }: BackupRecord): boolean {
    const { org } = record.commit;
    const stored = this.stored.orgs.get(org);
    if (!stored) return false;
    if (increase(this.met, org, 1) <= stored.accepted) return true;
    return stored.afterBreak > 0 && increase(this.afterBreak, hashLine(value), -1) >= 0;
  }
}

function increase(counts: Map<string, number>, key: string, by: number): number {
  const count = (counts.get(key) ?? 0) + by;
  counts.set(key, count);
  return count;
}
