import { type Scope, type Skill, SkillogError } from '#client';
import type { CommonOptions, Session } from '../session/session.js';
import { Failure } from '../terminal/output.js';

export interface SkillSelector extends CommonOptions {
  scope?: Scope;
  workspace?: string;
}

export const slugOf = (typed: string): string => typed.replace(/^\//, '').toLowerCase();

export function placeOf({
  scope,
  workspaceId,
  maintainer,
}: Pick<Skill, 'scope' | 'workspaceId' | 'maintainer'>): string {
  if (maintainer !== undefined) return `${scope}, maintained by ${maintainer}`;
  return workspaceId === null ? scope : `workspace ${workspaceId}`;
}

/** The arguments that select this skill, for a command that is suggested to the user. */
export function argumentsNaming({ slug, scope, workspaceId }: Skill, isAmbiguous: boolean): string {
  if (!isAmbiguous) return slug;
  return workspaceId === null ? `${slug} --scope ${scope}` : `${slug} --workspace ${workspaceId}`;
}

/** Finds the skill that a slug or an id names. If there are several, it fails and lists them. */
export async function findSkill(
  session: Session,
  typed: string,
  selector: SkillSelector,
  state: SkillState = 'live',
  ifNone = () => notFound(typed, state),
): Promise<Skill> {
  const slug = slugOf(typed);
  if (slug === '') throw new Failure('Name the skill by its slug or its id.');
  const named = await findCandidates(session, slug, state);
  if (named.length === 0) throw ifNone();
  const byId = named.some(({ id }) => id === slug);

  const placed = named.filter(
    ({ scope, workspaceId }) =>
      scope === (selector.scope ?? scope) && workspaceId === (selector.workspace ?? workspaceId),
  );
  if (placed.length === 0) {
    throw new Failure(
      `"${typed}" is not where --scope and --workspace say. It is here:`,
      ...named.map(candidateLine),
      'To move a skill, use `skillog edit` with --to-scope or --to-workspace.',
    );
  }
  const [skill, ...others] = byId ? placed : await withoutOthersPersonal(session, placed, selector);
  if (!skill)
    throw new Failure(`/${slug} is someone else's personal skill. Name it by its id:`, ...placed.map(candidateLine));
  if (others.length === 0) return skill;
  throw new Failure(
    `Several skills are called /${slug}. Choose one with --scope or --workspace, or by its id:`,
    ...[skill, ...others].map(candidateLine),
  );
}

function notFound(typed: string, state: SkillState): Failure {
  const [what, list] =
    state === 'deleted' ? [`deleted skill "${typed}" to restore`, 'list --deleted'] : [`skill "${typed}"`, 'list'];
  const history = state === 'ever' ? " Only an admin or an auditor can see a deleted skill's history." : '';
  return new Failure(`You have no ${what}.`, `\`skillog ${list}\` shows those that you have.${history}`);
}

/** An admin sees everyone's personal skills, and a mistyped slug must not delete one of those. */
async function withoutOthersPersonal({ client }: Session, skills: Skill[], selector: SkillSelector): Promise<Skill[]> {
  if (skills.every(({ ownerId }) => ownerId === null)) return skills;
  const userId = selector.onBehalfOf ?? (await client.me()).userId;
  return skills.filter(({ ownerId }) => ownerId === null || ownerId === userId);
}

function candidateLine(skill: Skill): string {
  return `  ${skill.id}  ${placeOf(skill)}${skill.ownerId === null ? '' : `, of ${skill.ownerId}`}, last changed ${skill.updatedAt}`;
}

const SKILL_ID = /^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|builtin-.+)$/;

/** Which skills to search. `deleted` means restorable. `ever` tries live ones, then deleted. */
type SkillState = 'live' | 'deleted' | 'ever';

/** The skills that have this slug or id. */
async function findCandidates(session: Session, name: string, state: SkillState): Promise<Skill[]> {
  const { skills } = session.user;
  if (state === 'deleted') {
    const deleted = await skills.list({ deleted: true, slug: SKILL_ID.test(name) ? undefined : name }).all();
    return deleted.filter(({ id, slug }) => id === name || slug === name);
  }
  const byId = SKILL_ID.test(name) ? await skills.get(name).catch(ignoring('not_found')) : undefined;
  const live = byId ? [byId] : await skills.list({ slug: name }).all();
  if (live.length > 0 || state === 'live') return live;
  return (await everDeleted(session, name).catch(ignoring('forbidden', 'not_found'))) ?? [];
}

/** Searches the events, for admins and auditors. They include skills that cannot be restored any more. */
async function everDeleted({ client }: Session, name: string): Promise<Skill[]> {
  const ids = new Set<string>();
  for await (const { data } of client.events.list({ type: 'SkillTombstoned', pageSize: 1000 })) {
    if (data.slug === name || data.skillId === name) ids.add(String(data.skillId));
  }
  const skills: Skill[] = [];
  for (const id of ids) skills.push(...(await client.versions.list(id, { order: 'desc', pageSize: 1 }).page()).items);
  return skills;
}

/** A handler for `catch` that turns refusals with these codes into undefined. */
export function ignoring(...codes: string[]) {
  return (error: unknown): undefined => {
    if (!(error instanceof SkillogError && codes.includes(error.code))) throw error;
  };
}
