import { createReadStream, statSync } from 'node:fs';
import { BackupDecoder, type BackupSummary, type CommitRecord } from '#journal';
import { messageOf } from '#server/config';
import { Failure } from '../terminal/output.js';
import { startProgress } from '../terminal/progress.js';

const CHUNK_BYTES = 1024 * 1024;

export interface BackupRecord {
  value: string;
  record: CommitRecord;
}

/** Streams a backup's records in batches. Damage may be reported only after the last batch. */
export async function readBackup(
  file: string,
  label: string,
  onRecords: (records: BackupRecord[]) => void | Promise<void>,
): Promise<BackupSummary> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Failure(`There is no file ${file}.`);
  if (!stats.isFile())
    throw new Failure(`${file} is not a file. A backup is read twice, so a pipe will not do either.`);

  const records: BackupRecord[] = [];
  const decoder = new BackupDecoder((value, record) => records.push({ value, record }));
  const decoding = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw new Failure(`${file} ${messageOf(error)}`);
    }
  };
  const utf8 = new TextDecoder();
  const stream = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  const progress = startProgress(label, stats.size);
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      decoding(() => decoder.push(utf8.decode(chunk, { stream: true })));
      await onRecords(records.splice(0));
      progress.update(stream.bytesRead);
    }
    const summary = decoding(() => decoder.end());
    await onRecords(records);
    return summary;
  } finally {
    progress.finish();
  }
}
