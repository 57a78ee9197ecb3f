import { randomBytes, randomUUID } from 'node:crypto';
import { fileEntryOf, SkillogClient } from '#client';
import { OPERATOR_KEY, startSkillog } from '../processes.js';
import { withConnection } from './connection.js';
import { check, drive } from './load.js';
import { ADDRESS, callOf, skillOf, templateOf } from './workload.js';

/** The limiter counts every request, and refuses none. */
const FLAGS = ['--rate-limit', '100000000'];

export const storeOf = (kafka) => (kafka ? 'kafka' : 'embedded');

/**
 * An empty Skillog: one process when embedded, and on Kafka one for each role. `pids` includes the
 * broker.
 */
export async function deploy(kafka, env) {
  const servers = [];
  if (kafka) {
    const flags = [...FLAGS, '--kafka', kafka.address, '--topic-prefix', `bench-${randomUUID()}`];
    const roles = ['registry', 'projector', 'invocation'];
    servers.push(...(await Promise.all(roles.map((role) => startSkillog([...flags, '--role', role], env)))));
  } else {
    servers.push(await startSkillog(FLAGS, env));
  }
  const pids = [...servers, kafka ?? []].flat().map(({ pid }) => pid);
  return { registry: servers[0].url, invocation: servers.at(-1).url, pids };
}

/**
 * Makes orgs and their skills through the API. Resolves to the skills, each as `{org, key, id,
 * slug, version}`.
 */
export async function fill({ registry }, orgCount, skillsEach) {
  const skills = [];
  await withConnection(registry, async (connection) => {
    for (let number = 0; number < orgCount; number++) {
      const org = `org-${number}`;
      const body = { id: org, tier: 'enterprise', admin: 'admin' };
      const { adminKey: key } = await connection.send('POST', '/api/orgs', OPERATOR_KEY, body);
      await connection.send('PUT', '/api/workspaces/general', key, { name: 'General' });
      for (let n = 0; n < skillsEach; n++) skills.push({ org, key, slug: `skill-${n}` });
    }
  });
  let next = 0;
  const request = async (connection) => {
    const skill = skills[next++];
    const { id, version } = await connection.send('POST', '/api/skills', skill.key, skillOf(skill.org, skill.slug));
    Object.assign(skill, { id, version });
  };
  await drive({ url: registry, request }, (sent) => sent < skills.length);
  return skills;
}

export async function addFiles({ registry }, { key, id }, count, bytesEach) {
  const contents = Array.from({ length: count }, () => randomBytes(Math.floor(bytesEach)));
  const files = await Promise.all(contents.map((bytes, i) => fileEntryOf(`data/${i}.bin`, bytes)));
  await new SkillogClient({ url: registry, key }).skills.update(id, { files }, { contents });
}

export const invoke = (connection, { key, slug }) =>
  connection.send('POST', '/api/workspaces/general/invoke', key, callOf(slug));

/** Calls a skill, checks that all the work was done, and resolves to the prompt. */
export async function call(connection, skill) {
  const answer = await invoke(connection, skill);
  const { prompt, context, sealed, stale } = answer;
  const isMasked = context?.content.includes('[EMAIL_1]') && !context.content.includes(ADDRESS);
  check(isMasked && prompt.includes(`${skill.org}/${skill.slug}`) && sealed && !stale, answer);
  return prompt;
}

/** Gives a skill a new template, and resolves to the mark by which a prompt shows it. */
export async function edit(connection, skill) {
  const mark = `${skill.org}/${skill.slug} (revision ${++skill.version})`;
  const answer = await connection.send('PATCH', `/api/skills/${skill.id}`, skill.key, { template: templateOf(mark) });
  check(answer.version === skill.version && answer.template.includes(mark), answer);
  return mark;
}
