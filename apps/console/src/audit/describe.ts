import { describeEvent } from '#client';
import { formatSize, pluralize } from '../ui/text.js';
import type { Run } from './runs.js';

export { describeEvent as describe, EVENT_TYPES } from '#client';

export function describeRun(run: Run): string {
  if (run.length === 1) return describeEvent(run[0]);
  const bytes = run.reduce((sum, { data }) => sum + Number(data.bytes), 0);
  return `uploaded ${formatSize(bytes)} of files, in ${pluralize(run.length, 'part')}`;
}
