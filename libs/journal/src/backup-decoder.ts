import { createHash } from 'node:crypto';
import { BACKUP_FORMAT, type BackupSummary, BODY_START, COMMIT_START } from './backup-encoder.js';
import { type CommitRecord, firstLineOf, isCount, parseObject, parseRecord } from './record.js';

/** More than the largest record takes when it is quoted, at six characters for a byte. */
const MAX_RECORD_CHARACTERS = 32 * 1024 * 1024;

/** Whether a file that starts with this text is a backup, of any format and in any condition. */
export const isBackupStart = (text: string): boolean =>
  isCount(parseObject(firstLineOf(text.trimStart()))?.skillogBackup);

/**
 * Reads a backup from pieces of text of any size. Records are handed on as they come, so none can be trusted until
 * `end` has returned. An error's message is to follow the file's name.
 */
export class BackupDecoder {
  private readonly digest = createHash('sha256');
  private readonly orgs = new Set<string>();
  private records = 0;
  private lineNumber = 0;
  private unendedLine = '';
  private openRecord = '';
  private hasStarted = false;
  private summary?: BackupSummary;

  constructor(private readonly onRecord: (value: string, record: CommitRecord) => void) {}

  push(text: string): void {
    const lines = text.split('\n');
    const rest = lines.pop() ?? '';
    for (const line of lines) {
      this.read(this.unendedLine + line);
      this.unendedLine = '';
    }
    this.unendedLine += rest;
    if (this.unendedLine.length + this.openRecord.length <= MAX_RECORD_CHARACTERS) return;
    throw this.hasStarted ? altered(`the record near line ${this.lineNumber} is too long`) : notABackup('');
  }

  end(): BackupSummary {
    if (!this.hasStarted || this.summary || parseObject(this.unendedLine)) this.read(this.unendedLine);
    if (this.summary) return this.summary;
    if (!this.hasStarted) throw new Error('is empty.');
    throw new Error('is cut short: the last line of a backup is missing. Use another copy.');
  }

  private read(text: string): void {
    this.lineNumber++;
    const line = text.endsWith('\r') ? text.slice(0, -1) : text;
    if (line.trim() === '') return;
    if (this.summary) throw altered(`line ${this.lineNumber} comes after its end`);

    if (!this.hasStarted) this.start(line);
    else if (line.startsWith(BODY_START) && this.openRecord !== '') this.openRecord += `${line}\n`;
    else {
      if (this.openRecord !== '') this.deliver(this.openRecord);
      this.openRecord = line.startsWith(COMMIT_START) ? `${line}\n` : '';
      if (this.openRecord === '') {
        const { record, end } = parseObject(line) ?? {};
        if (end !== undefined) {
          this.finish(end);
          return;
        }
        if (typeof record !== 'string') throw altered(`line ${this.lineNumber} is no part of a backup`);
        this.deliver(record);
      }
    }
    this.digest.update(line).update('\n');
  }

  private start(line: string): void {
    const format = parseObject(line)?.skillogBackup;
    if (!isCount(format)) throw notABackup(line);
    if (format > BACKUP_FORMAT) throw new Error(`is in backup format ${format}, which needs a newer Skillog.`);
    this.hasStarted = true;
  }

  private deliver(value: string): void {
    const record = parseRecord(value);
    if (!record) throw altered(`the record before line ${this.lineNumber} is not a commit`);
    this.orgs.add(record.commit.org);
    this.records++;
    this.onRecord(value, record);
  }

  private finish(end: unknown): void {
    const { orgs, records, sha256 } = (end ?? {}) as Partial<Record<keyof BackupSummary, unknown>>;
    const found = { orgs: this.orgs.size, records: this.records, sha256: this.digest.digest('hex') };
    if (orgs !== found.orgs || records !== found.records || sha256 !== found.sha256) {
      throw altered('its lines do not match the counts and the digest at its end');
    }
    this.summary = found;
  }
}

const altered = (how: string) => new Error(`was damaged or altered: ${how}. Use another copy.`);

function notABackup(line: string): Error {
  return new Error(
    parseRecord(line)
      ? "is one org's audit export, not a backup. Only a file from `skillog backup` can be loaded."
      : 'is not a backup from `skillog backup`, which is uncompressed UTF-8 and starts with {"skillogBackup":.',
  );
}
