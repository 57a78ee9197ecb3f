import type { BackupSummary, OrgFault } from '#journal';
import { say } from '../terminal/output.js';

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const contentsOf = ({ orgs, records }: BackupSummary): string =>
  `${counted(records, 'record')} of ${counted(orgs, 'org')}`;

export function warnOfFaults(faults: OrgFault[]): void {
  for (const { org, reason } of faults) {
    say(
      `warning: The org ${org} is DAMAGED: ${reason}.`,
      '  Its records were copied as they are, so it cannot be served from the copy either. Keep your older backups.',
    );
  }
}
