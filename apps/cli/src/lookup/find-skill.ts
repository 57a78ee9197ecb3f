import type { Command } from 'commander';
import type { Scope, Skill } from '#client';
import { SCOPES } from '../arguments/choices.js';
import { choice, onBehalfOf } from '../arguments/declare.js';
import { Failure } from '../terminal/failure.js';
import type { CommonOptions, Session } from '../session/session.js';
import { type Among, candidates } from './skill-candidates.js';

const NOT_FOUND: Record<Among, (typed: string) => Failure> = {
  live: (typed) => new Failure(`You have no skill "${typed}".`, '`skillog list` shows those that you have.'),
  deleted: (typed) =>
    new Failure(
      `You have no deleted skill "${typed}" to restore.`,
      '`skillog list --deleted` shows those that you have.',
    ),
  ever: (typed) =>
    new Failure(
      `You have no skill "${typed}".`,
      "`skillog list` shows those that you have. Only an admin can see a deleted skill's history.",
    ),
};

export interface WhichSkill extends CommonOptions {
  scope?: Scope;
  workspace?: string;
}

/** Gives a command the argument and the flags that `findSkill` reads. */
export const namingASkill = (command: Command): Command =>
  narrowingASkill(command.argument('<skill>', 'its slug or id')).addOption(onBehalfOf());

/** The flags alone. */
export const narrowingASkill = (command: Command): Command =>
  command
    .addOption(choice('--scope <scope>', 'where the skill is, if several have this slug', SCOPES))
    .option('--workspace <id>', 'the workspace that the skill is in, if several have this slug');

export const slugOf = (typed: string): string => typed.replace(/^\//, '').toLowerCase();

export function placeOf({ scope, workspaceId }: Skill): string {
  return workspaceId === null ? scope : `workspace ${workspaceId}`;
}

/** How to name this skill in a command that is shown to the user. */
export function wordsFor({ slug, scope, workspaceId }: Skill, isAmbiguous: boolean): string {
  if (!isAmbiguous) return slug;
  return workspaceId === null ? `${slug} --scope ${scope}` : `${slug} --workspace ${workspaceId}`;
}

/** The one skill that a slug or an id names. It never guesses between several. */
export async function findSkill(
  session: Session,
  typed: string,
  which: WhichSkill,
  among: Among = 'live',
): Promise<Skill> {
  const slug = slugOf(typed);
  if (slug === '') throw new Failure('Name the skill by its slug or its id.');
  const named = await candidates(session, slug, among);
  if (named.length === 0) throw NOT_FOUND[among](typed);
  const byId = named.some(({ id }) => id === slug);

  const placed = named.filter(
    ({ scope, workspaceId }) => scope === (which.scope ?? scope) && workspaceId === (which.workspace ?? workspaceId),
  );
  if (placed.length === 0) {
    throw new Failure(
      `"${typed}" is not where --scope and --workspace say. It is here:`,
      ...named.map(candidateLine),
      'To move a skill, use `skillog edit` with --to-scope or --to-workspace.',
    );
  }
  const [skill, ...others] = byId ? placed : await withoutOthersPersonal(session, placed, which);
  if (!skill)
    throw new Failure(`/${slug} is someone else's personal skill. Name it by its id:`, ...placed.map(candidateLine));
  if (others.length === 0) return skill;
  throw new Failure(
    `Several skills are called /${slug}. Choose one with --scope or --workspace, or by its id:`,
    ...[skill, ...others].map(candidateLine),
  );
}

/** An admin sees everyone's personal skills, and must not delete one of them by a slip of the slug. */
async function withoutOthersPersonal({ client }: Session, skills: Skill[], which: WhichSkill): Promise<Skill[]> {
  if (skills.every(({ ownerId }) => ownerId === null)) return skills;
  const userId = which.onBehalfOf ?? (await client.me()).userId;
  return skills.filter(({ ownerId }) => ownerId === null || ownerId === userId);
}

function candidateLine(skill: Skill): string {
  return `  ${skill.id}  ${placeOf(skill)}${skill.ownerId === null ? '' : `, of ${skill.ownerId}`}, last changed ${skill.updatedAt}`;
}
