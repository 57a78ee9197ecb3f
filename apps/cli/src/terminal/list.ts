import type { Listing } from '#client';
import { io } from './io.js';
import { printJson, printText, say } from './output.js';

export interface ListView<T> {
  /** Each column's heading, and how to get its cell. */
  columns: Record<string, (item: T) => string>;
  whenEmpty: string;
  /** The last column is prose, which may be cut at the terminal's edge. */
  endsInProse?: boolean;
}

export async function printList<T>(
  { json }: { json?: boolean },
  listing: Listing<T> | T[],
  view: ListView<T>,
): Promise<void> {
  const items = Array.isArray(listing) ? listing : await listing.all();
  if (json) {
    printJson({ items });
  } else if (items.length === 0) {
    say(view.whenEmpty);
  } else {
    const rows = items.map((item) => Object.values(view.columns).map((cellOf) => cellOf(item)));
    const width = (view.endsInProse && io.stdout.columns) || Infinity;
    await printTable([Object.keys(view.columns), ...rows], width);
  }
}

export async function printTable(rows: string[][], width?: number): Promise<void> {
  // The table's Unicode data is slow to load, and most commands print no table.
  const { table } = await import('./table.js');
  printText(table(rows, width));
}

/** Prints a table after a blank line, unless it has no rows. */
export async function printSection(headings: string[], rows: string[][]): Promise<void> {
  if (rows.length === 0) return;
  printText('');
  await printTable([headings, ...rows]);
}
