import { Refusal } from '#api';
import { type CalledSkill, calledSkillOf } from '#call';
import { REQUEST_LIMITS } from '#dlp';
import type { CallableSkills, SkillRow } from '#domain';
import { bytesOf } from '../calls/listing.js';
import type { OutputOf } from '../masking/jobs.js';

/** The skills that a conversation's commands call, by the name of each command. */
export function skillsCalledBy(commands: OutputOf<'commands'>, callable: CallableSkills): Map<string, SkillRow> {
  const called = new Map<string, SkillRow>();
  for (const [name, { slug, label }] of commands) {
    const skill = callable.resolve(slug, label);
    if (skill) called.set(name, skill);
  }
  return called;
}

/** The called skills for a masking job. Their size is limited, because a worker gets a copy. */
export function contentsOf(skills: Map<string, SkillRow>): Map<string, CalledSkill> {
  const size = [...skills.values()].reduce((sum, skill) => sum + bytesOf(skill) + skill.content.template.length, 0);
  if (size > REQUEST_LIMITS.compiled) {
    const detail = `The skills that this conversation calls hold over ${REQUEST_LIMITS.compiled} characters.`;
    throw new Refusal('too_large', `${detail} Start a new one.`);
  }
  return new Map(Array.from(skills, ([name, skill]) => [name, calledSkillOf(skill)]));
}
