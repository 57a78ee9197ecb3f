import { setFlagsFromString } from 'node:v8';
import type { Skill } from '#api';
import { formatLabels, formatScope } from '../commands/list.js';
import { io } from '../terminal/io.js';
import { printSection, printTable } from '../terminal/list.js';
import { count, Failure, printJson, say } from '../terminal/output.js';
import type { Served } from './approvals.js';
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
  const served = replayer.served();
  if (options.json) printJson({ items, served });
  else if (items.length === 0) say('There were no skills at that point.');
  else await printTable([HEADINGS, ...items.map(cellsOf)], io.stdout.columns || Infinity);
  if (options.json || !served) return;
  const scopes = new Map(items.map((skill) => [skill.id, formatScope(skill)]));
  const rows = served.map((it) => [
    it.slug,
    scopes.get(it.skillId) ?? '',
    String(it.version ?? 'none'),
    describeApproval(it),
  ]);
  await printSection(['SLUG', 'SCOPE', 'LIVE', 'APPROVAL'], rows);
}

function describeApproval({ version, callable, approvalsNeeded, review, rule }: Served): string {
  if (version === null) return 'Could not be called: no version was approved.';
  const sentences = callable ? [] : ['Could not be called: it was disabled.'];
  if (review) {
    const approvers = review.approvers.map(({ userId, time }) => `${userId} at ${time}`).join(' and ');
    const writers = review.writers.length > 0 ? `, written by ${review.writers.join(', ')}` : '';
    sentences.push(`Approved as version ${review.version} by ${approvers}; asked by ${review.requestedBy}${writers}.`);
  }
  if (rule) {
    const what = `a rule of ${count(rule.approvals, 'approval')}`;
    sentences.push(`Counted as approved, as version ${rule.version}, when ${rule.setBy} set ${what} at ${rule.setAt}.`);
  }
  if (!review && !rule)
    sentences.push(approvalsNeeded > 0 ? 'No approval can be matched to its text.' : 'No rule applied.');
  return sentences.join(' ');
}

const cellsOf = (skill: Skill) => [
  skill.slug,
  formatScope(skill),
  skill.enabled ? String(skill.version) : `${skill.version}, disabled`,
  formatLabels(skill.labels).join(' '),
  skill.erased ? '(erased)' : skill.description,
];
