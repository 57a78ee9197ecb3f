import { createHash } from 'node:crypto';

/** The backup format that this version writes. docs/backup.md describes it. */
export const BACKUP_FORMAT = 1;

export const COMMIT_START = '{"format":';
export const BODY_START = '{"salt":';

/** What the last line says of the others. */
export interface BackupSummary {
  orgs: number;
  records: number;
  sha256: string;
}

/** Makes the text of a backup: one `start`, any number of records, and one `end`. */
export class BackupEncoder {
  private readonly digest = createHash('sha256');
  private readonly orgs = new Set<string>();
  private records = 0;

  constructor(private readonly write: (text: string) => void) {}

  start(journalId: string, time: string): void {
    this.emit(`${JSON.stringify({ skillogBackup: BACKUP_FORMAT, journalId, time })}\n`);
  }

  add(org: string, value: string): void {
    this.orgs.add(org);
    this.records++;
    this.emit(isPlain(value) ? value : `${JSON.stringify({ record: value })}\n`);
  }

  end(): BackupSummary {
    const summary = { orgs: this.orgs.size, records: this.records, sha256: this.digest.digest('hex') };
    this.write(`${JSON.stringify({ end: summary })}\n`);
    return summary;
  }

  private emit(text: string): void {
    this.digest.update(text);
    this.write(text);
  }
}

/**
 * Whether the record can go into a backup unwrapped: its lines start in ways that let a reader find
 * where it begins and ends. That holds for every record that Skillog writes.
 */
function isPlain(value: string): boolean {
  const [commit = '', ...bodies] = value.split('\n');
  return (
    bodies.pop() === '' &&
    commit.startsWith(COMMIT_START) &&
    bodies.every((body) => body.startsWith(BODY_START)) &&
    !value.includes('\r')
  );
}
