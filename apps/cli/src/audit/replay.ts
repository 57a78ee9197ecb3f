import { setFlagsFromString } from 'node:v8';
import type { Skill } from '#api';
import { formatLabels } from '../commands/list.js';
import { io } from '../terminal/io.js';
import { printTable } from '../terminal/list.js';
import { Failure, printJson, say } from '../terminal/output.js';
import { Replayer } from './replayer.js';
import { describeProof, verifyFile, type VerifyOptions } from './verify.js';

const HEADINGS = ['SLUG', 'SCOPE', 'VERSION', 'LABELS', 'DESCRIPTION'];

export async function replayFile(path: string, options: VerifyOptions & { at?: number }): Promise<void> {
  // Replaced versions become old-generation garbage, which V8 would let grow to several times the
  // live heap. The flag holds for the whole process, so it is set only if the command owns that.
  if (io === process) setFlagsFromString('--heap-growing-percent=50');
  const { at = Infinity } = options;
  const replayer = new Replayer(at);
  const verified = await verifyFile(path, options, (commit, bodies) => replayer.apply(commit, bodies));
  // This is checked after verifying, because an unreadable event may be one that was tampered with.
  if (replayer.obstacle) {
    const { seq, reason } = replayer.obstacle;
    throw new Failure(`Cannot replay: ${reason}.`, `Upgrade Skillog, or stop before it with --at ${seq - 1}.`);
  }

  say(...describeProof(verified));
  if (at !== Infinity && at > verified.events) say(`warning: The file ends at event ${verified.events}, before ${at}.`);
  const items = replayer.skills();
  if (options.json) printJson({ items });
  else if (items.length === 0) say('There were no skills at that point.');
  else await printTable([HEADINGS, ...items.map(cellsOf)], io.stdout.columns || Infinity);
}

const cellsOf = ({ slug, scope, workspaceId, ownerId, version, enabled, labels, erased, description }: Skill) => [
  slug,
  [scope, workspaceId ?? ownerId].filter(Boolean).join(' '),
  enabled ? String(version) : `${version}, disabled`,
  formatLabels(labels).join(' '),
  erased ? '(erased)' : description,
];
