// Before a command takes something away from a skill's callers, it shows how much the skill is used.
import { type Skill, SkillogError } from '#client';
import type { SkillogCommand } from '../arguments/declare.js';
import type { CommonOptions, Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';
import { isYes, Questions } from '../terminal/questions.js';
import { describeUsage, recentCalls, usageIfAvailable } from './recent.js';

export interface ConfirmOptions extends CommonOptions {
  yes?: boolean;
}

type Named = Pick<Skill, 'id' | 'slug'>;

export const withYes = (command: SkillogCommand): SkillogCommand =>
  command.option('-y, --yes', 'do not ask, even if this can break recent callers');

/** Shows the usage. If there were recent calls and someone is at the terminal, it fails unless they agree. */
export async function confirmUsage(session: Session, { id, slug }: Named, options: ConfirmOptions): Promise<void> {
  const usage = await usageIfAvailable(session, id);
  say(describeUsage(slug, usage));
  if (usage !== undefined && recentCalls(usage) > 0) await askToGoOn(options);
}

/** If someone is at the terminal, it fails unless they agree. */
export async function askToGoOn({ yes, json }: ConfirmOptions): Promise<void> {
  // Standard input has ended if it gave the template.
  if (!io.stdin.isTTY || io.stdin.readableEnded || yes || json) return;
  const questions = new Questions();
  const answer = await questions.ask('Go on? [y/N]');
  questions.close();
  if (!isYes(answer)) throw new Failure('Nothing was changed.');
}

/** Like `confirmUsage`, but only if there are `reasons` why the change can break callers. */
export async function confirmBreaking(
  session: Session,
  skill: Named,
  reasons: string[],
  options: ConfirmOptions,
): Promise<void> {
  if (reasons.length === 0) return;
  say(`warning: This can break callers of /${skill.slug}:`, ...reasons.map((reason) => `  ${reason}`));
  await confirmUsage(session, skill, options);
}

/** Confirms that calls which get the version `from`, if any do, are to get `to` instead. */
export async function confirmSwitch(
  session: Session,
  skill: Named,
  { from, to }: { from: number | undefined; to: number },
  options: ConfirmOptions,
): Promise<void> {
  if (from === undefined || from === to) return;
  const diff = await session.user.versions.diff(skill.id, { from, to }).catch((error: unknown) => {
    // The change itself says best what is wrong with a version that cannot be read.
    if (!(error instanceof SkillogError)) throw error;
  });
  await confirmBreaking(session, skill, diff?.reasons ?? [], options);
}
