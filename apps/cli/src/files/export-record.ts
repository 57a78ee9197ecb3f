// An export writes an imported SKILL.md byte for byte, so what a later `import` or `sync` must know
// about it goes into one file beside the skills' folders.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Static, Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { SLUG_PATTERN } from '#api';
import { Failure } from '../terminal/output.js';
import { writeAtomically } from './write-folder.js';

const RECORD_FILE = '.skillog-export.json';

const Exported = Type.Object({
  slug: Type.String({ pattern: SLUG_PATTERN.source }),
  /** The slug that the file itself gives. The entry holds only for as long as that stays the same. */
  statedSlug: Type.String(),
  /** The skill's `digestOf`. */
  base: Type.String(),
  /** These are the skill's, whatever git ignores where they were written. */
  files: Type.Array(Type.String()),
});
export type Exported = Static<typeof Exported>;

const RecordFile = Type.Record(Type.String(), Exported);

/** The entries of exported skills, by the paths of their folders. */
export class ExportRecords {
  private readonly records = new Map<string, Map<string, Exported>>();
  private readonly changed = new Set<string>();

  get(folder: string): Exported | undefined {
    return this.recordIn(dirname(folder)).get(basename(folder));
  }

  set(folder: string, entry: Exported | undefined): void {
    const isSame = JSON.stringify(this.get(folder)) === JSON.stringify(entry);
    if (isSame) return;
    const record = this.recordIn(dirname(folder));
    if (entry) record.set(basename(folder), entry);
    else record.delete(basename(folder));
    this.changed.add(dirname(folder));
  }

  save(): void {
    for (const parent of this.changed) {
      const entries = [...this.recordIn(parent)].sort(([a], [b]) => (a < b ? -1 : 1));
      writeAtomically(join(parent, RECORD_FILE), `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`);
    }
  }

  private recordIn(parent: string): Map<string, Exported> {
    const record = this.records.get(parent) ?? readRecord(join(parent, RECORD_FILE));
    this.records.set(parent, record);
    return record;
  }
}

function readRecord(path: string): Map<string, Exported> {
  if (!existsSync(path) || !statSync(path).isFile()) return new Map();
  try {
    const record: unknown = JSON.parse(new TextDecoder().decode(readFileSync(path)));
    if (Value.Check(RecordFile, record)) return new Map(Object.entries(record));
  } catch {
    // Text that does not parse gets the same message as a value of the wrong shape.
  }
  throw new Failure(`${path} is not as \`skillog export\` wrote it.`, 'Restore it, or remove it and export again.');
}
