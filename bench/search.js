// What a search costs among many skills and among few.
import { readdirSync, readFileSync } from 'node:fs';
import { pathOf } from './processes.js';
import { check, compare, drive } from './speed/load.js';
import { deploy, fill, storeOf } from './speed/skillog.js';
import { skillOf } from './speed/workload.js';

const [MANY, FEW] = [10_000, 100];
const WARM_UP_SEARCHES = 5000;

/** Small enough for a common word to fill it among few skills too, so that both answers are as long. */
const PAGE_SIZE = 10;

const ROUTES = { list: '/api/skills', palette: '/api/workspaces/general/palette' };

const wordsIn = (text) => text.toLowerCase().match(/[a-z]{3,}/g) ?? [];

/** A made-up word of five syllables, which only skill number `n` has. */
const codeNameOf = (n) =>
  String(100_000 + ((n * 7919) % 100_000))
    .replace(/\d/g, (digit) => 'bdfgkmnpvz'[digit] + 'aiou'[digit % 4])
    .slice(2);

/** Skills whose words are as frequent as in English: each describes itself with sentences of the docs. */
function skillsFromDocs(count) {
  const pages = readdirSync(pathOf('docs')).filter((name) => name.endsWith('.md'));
  const prose = pages.map((name) => readFileSync(pathOf(`docs/${name}`), 'utf8').replace(/\n/g, ' ')).join(' ');
  const sentences = prose.match(/\b[A-Z][\w ,']{50,200}\./g);
  let seed = 1;
  const pick = (items) => items[(seed = (seed * 48_271) % 2_147_483_647) % items.length];
  return Array.from({ length: count }, (_, n) => {
    const text = [pick(sentences), pick(sentences), pick(sentences)].join(' ');
    const words = wordsIn(text).filter((word) => word.length > 3 && word.length < 16);
    const [first, second, tag] = [pick(words), pick(words), pick(words)];
    const description = `${codeNameOf(n)}: ${text}`;
    return { slug: `${first}-${second}-${n}`, name: `${first} ${second}`, description, tags: [tag] };
  });
}

/** The common queries are the 20 most frequent words, each as it is typed, and pairs of them. */
function queriesFor(skills) {
  const counts = new Map();
  for (const word of skills.flatMap(({ description }) => [...new Set(wordsIn(description))])) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const words = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, 20);
  return {
    rare: skills.map((_, n) => codeNameOf(n)),
    common: words.flatMap((word, n) => [word.slice(0, 1), word.slice(0, 2), word, `${word} ${words[n % 3]}`]),
  };
}

async function deployWith(kafka, skills) {
  const skillog = await deploy(kafka);
  const [{ org, key }] = await fill(skillog, 1, 1);
  let next = 0;
  const request = (connection) => {
    const skill = skills[next++];
    return connection.send('POST', '/api/skills', key, { ...skillOf(org, skill.slug), ...skill });
  };
  await drive({ url: skillog.registry, request }, (sent) => sent < skills.length);
  return { ...skillog, key };
}

function searchesOf({ registry, invocation, pids, key }, route, queries) {
  let next = 0;
  const request = async (connection) => {
    const q = queries[next++ % queries.length];
    const answer = await connection.send('GET', `${ROUTES[route]}?limit=${PAGE_SIZE}&q=${encodeURIComponent(q)}`, key);
    const { slug, name, description } = answer.items[0] ?? {};
    const best = `${slug} ${name} ${description}`.toLowerCase();
    check(slug && q.split(' ').some((word) => best.includes(word.replace(/s$/, ''))), answer);
  };
  return { url: route === 'list' ? registry : invocation, pids, warmUp: WARM_UP_SEARCHES, request };
}

export async function measureSearch({ kafka, skills = skillsFromDocs(MANY) }) {
  const few = skills.slice(0, FEW);
  const servers = [await deployWith(kafka, skills), await deployWith(kafka, few)];
  const rows = [];
  for (const route of Object.keys(ROUTES)) {
    for (const [kind, queries] of Object.entries(queriesFor(few))) {
      const loads = servers.map((server) => searchesOf(server, route, queries));
      const [ours, peer] = (await compare(...loads)).map(({ cpuMicros }) => cpuMicros);
      const work = `A ${kind} word in the ${route}: 10,000 skills, beside 100`;
      rows.push({ work, store: storeOf(kafka), ours, peer, unit: 'µs of CPU', ratio: ours / peer, atMost: 2 });
    }
  }
  return rows;
}
