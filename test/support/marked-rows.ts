import { expect, it } from 'vitest';
import { scan } from '#dlp';

/** One test for each row. A row marks what must be found, exactly, as «value»; one without marks must pass untouched. */
export function table(type: string, rows: string[]): void {
  it.each(rows)('%j', (row) => {
    const text = row.replace(/[«»]/g, '');
    const marked = scan(text).reduceRight(
      (result, { start, end, type: found }) =>
        `${result.slice(0, start)}«${found === type ? '' : `${found}:`}${result.slice(start, end)}»${result.slice(end)}`,
      text,
    );
    expect(marked).toBe(row);
  });
}
