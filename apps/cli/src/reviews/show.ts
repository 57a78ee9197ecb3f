import type { Review, ReviewAction, SkillDiff } from '#client';
import { printDiff } from '../commands/history.js';
import { type Capability, describe, newCapabilities } from '../install/review.js';
import { Source } from '../install/source.js';
import { ignoring, placeOf } from '../lookup/find-skill.js';
import type { CommonOptions, Session } from '../session/session.js';
import { printTable } from '../terminal/list.js';
import { inertLine, printJson, printText, say } from '../terminal/output.js';
import { describeUsage, usageIfAvailable } from '../usage/recent.js';

type ReviewedCapability = Capability & { isNew: boolean };

export async function showReview(session: Session, review: Review, { json }: CommonOptions): Promise<void> {
  const { skillId, slug, version, liveVersion } = review;
  // A closed review outlasts its skill, and the text of its version.
  const ifGone = ignoring('not_found', 'erased');
  const [diff, usage] = await Promise.all([
    session.user.versions.diff(skillId, { from: liveVersion ?? 0, to: version }).catch(ifGone),
    usageIfAvailable(session, skillId),
  ]);
  const capabilities = diff && (await capabilitiesOf(session, review, diff).catch(ifGone));
  if (json) {
    printJson({ ...review, diff: diff ?? null, capabilities: capabilities ?? null, usage: usage ?? null });
    return;
  }

  await printTable([
    ...rowsOf(review),
    ['Usage', describeUsage(slug, usage)],
    ...(diff ? [['Breaks callers', diff.breaking ? 'it can' : 'no'], ...diff.reasons.map((it) => ['', it])] : []),
    ...(capabilities?.length === 0 ? [['Scripts, tools', 'none']] : []),
    ['Can you approve', review.canApprove ? `yes: skillog review approve ${review.id}` : `no. ${review.whyNot ?? ''}`],
  ]);
  for (const [isNew, heading] of [
    [true, 'New or changed'],
    [false, 'Unchanged'],
  ] as const) {
    const lines = describe(capabilities?.filter((it) => it.isNew === isNew) ?? []).map(inertLine);
    if (lines.length > 0)
      printText(['', `${heading} scripts, hooks, tool grants or nested skills:`, ...lines].join('\n'));
  }
  printText('');
  if (diff) printDiff(diff);
  if (!capabilities) say(`warning: Version ${version} cannot be read in full: it is erased, or its skill is gone.`);
}

const byWhom = ({ userId, time, note }: ReviewAction) => `${userId} at ${time}${note === null ? '' : `: ${note}`}`;

function rowsOf(review: Review): string[][] {
  const { state, version, liveVersion, approvals, closed } = review;
  return [
    ['Review', review.id],
    ['Skill', `/${review.slug} (${placeOf(review)})`],
    ['Version', `${version}; ${liveVersion === null ? 'none' : liveVersion} is live`],
    ['State', `${state}, with ${approvals.length} of ${review.approvalsNeeded} approvals`],
    ['Asked by', byWhom({ userId: review.requestedBy, time: review.requestedAt, note: review.note })],
    ...(review.writers.length > 0 ? [['Written by', review.writers.join(', ')]] : []),
    ...approvals.map((approval) => ['Approved by', byWhom(approval)]),
    ...(closed && state !== 'approved' ? [['Ended by', byWhom(closed)]] : []),
  ];
}

/** What `skillog install` would list for the version, and which of that the live version lacks. */
async function capabilitiesOf({ user }: Session, review: Review, diff: SkillDiff): Promise<ReviewedCapability[]> {
  const source = await Source.open(user, undefined);
  async function capabilitiesAt(version: number | null): Promise<Capability[]> {
    if (version === null) return [];
    const skill = { id: review.skillId, version };
    return newCapabilities(await source.download(skill, await source.list(skill)), []);
  }
  const proposed = await capabilitiesAt(review.version);
  const live = proposed.length > 0 ? await capabilitiesAt(review.liveVersion) : [];
  const known = new Set(live.map((it) => JSON.stringify(it)));
  const changed = new Set(diff.files.map(({ path }) => path));
  return proposed.map((it) => ({
    ...it,
    isNew: !known.has(JSON.stringify(it)) || (it.text === undefined && changed.has(it.path)),
  }));
}
