import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cloudEventOf, JournalFold, viewSkill } from '#domain';
import { BackupDecoder, BackupEncoder, hashLine, NotAnExport, parseRecord, Survey, Verifier } from '#journal';
import { Replayer } from '../../apps/cli/src/audit/replayer.js';
import { rowOf, SCHEMA } from '../../apps/registry/src/history/event-table.js';
import { IndexFile } from '../../apps/registry/src/history/index-file.js';
import { TIME } from '../support/scenario.js';
import { tempDir } from '../support/server.js';
import { DEEP, fuzz, mutatedJson, mutatedText, stringify } from './mutate.js';

/** A real journal, with every event type. */
const [GENESIS, ...RECORDS] = readFileSync(new URL('../stored/format-1/journal.jsonl', import.meta.url), 'utf8')
  .replaceAll('\r\n', '\n')
  .split(/^(?=\{"format")/m)
  .filter((record) => !record.startsWith('{"format":1,"org":"publisher"'));

const COMMITS = RECORDS.map(parseRecord).map(({ commit, bodies }) => ({
  ...commit,
  events: commit.events.map((event) => ({ ...event, ...(event.body && { body: JSON.parse(bodies.get(event.body)) }) })),
}));

/** Hashes and chains whatever it is given, so that odd events get as far as the fold. */
function recordsOf(commits) {
  let prev = null;
  return commits.map((commit) => {
    const bodies = [];
    const hashed = (event) => {
      if (!event?.body) return event;
      bodies.push(stringify(event.body));
      return { ...event, body: hashLine(bodies.at(-1)) };
    };
    const line = stringify(
      Array.isArray(commit?.events) ? { ...commit, prev, events: commit.events.map(hashed) } : commit,
    );
    prev = hashLine(line);
    return `${[line, ...bodies].join('\n')}\n`;
  });
}

const EXPORT = RECORDS.join('');
const HEAD = parseRecord(RECORDS.at(-1)).hash;

const reshapedRecords = mutatedJson(COMMITS).map(recordsOf);

/** Without what editors and transfers add. */
const linesOf = (text: string) =>
  text
    .replace(/^\ufeff/, '')
    .split('\n')
    .map((line) => line.replace(/\r+$/, ''))
    .filter((line) => line.trim() !== '');

const cache = join(tempDir(), 'history.db');

/** What the registry, the projector and a backup each do with the records. */
function foldOf(values: string[]) {
  const [fold, survey, history] = [new JournalFold(1), new Survey(), IndexFile.create(cache, SCHEMA)];
  for (const value of values) {
    const step = fold.apply(0, value);
    if (!('record' in step)) continue;
    const { commit, bodies } = step.record;
    survey.add(step.record);
    JSON.stringify(step.rows);
    if (step.verdict !== 'accepted') continue;
    history.insert(
      'events',
      commit.events.map((event) => rowOf(step.record, event, { at: 0, bytes: 0 })),
    );
    for (const event of commit.events) JSON.stringify(cloudEventOf('j', 'acme', event, bodies.get(event.body)));
  }
  const accepted = [...fold.orgs.values()].reduce((sum, { chain }) => sum + chain.head.seq, 0);
  expect(history.query('SELECT count(*) AS count FROM events', [])).toEqual([{ count: accepted }]);
  history.close();
  const { state } = fold.org('acme');
  return { status: state.get('status'), skills: state.all('skills').map((row) => viewSkill(state, row)), state };
}

test('the readers of a journal take any record', () => {
  expect(recordsOf(COMMITS)).toEqual(RECORDS);
  expect(foldOf(RECORDS)).toMatchObject({ status: undefined, skills: expect.arrayContaining([expect.anything()]) });
  const damaged = fc
    .nat(RECORDS.length - 1)
    .chain((i) => mutatedText(RECORDS[i], GENESIS).map((odd) => RECORDS.with(i, odd)));
  fuzz(fc.oneof(damaged, reshapedRecords), (values) => {
    const { skills, state } = foldOf(values);
    expect(state.get('quota')?.current ?? 0).toBe(skills.filter(({ origin }) => origin === 'custom').length);
    expect(state.weight).toBeGreaterThanOrEqual(0);
  });
});

function verify(text: string, chunkSize: number, head?: string) {
  const replayer = new Replayer(Infinity);
  const verifier = new Verifier(head, (commit, bodies) => replayer.apply(commit, bodies));
  const bytes = Buffer.from(text);
  try {
    for (let at = 0; at < bytes.length; at += chunkSize) verifier.push(bytes.subarray(at, at + chunkSize));
    return { ...verifier.end(), skills: replayer.skills() };
  } catch (error) {
    if (error instanceof NotAnExport) return { ok: false };
    throw error;
  }
}

const chunkSizes = fc.integer({ min: 7, max: 9000 });

test('any audit file gets a verdict, the same in any chunks, and passes against the head only if it is unchanged', () => {
  expect(verify(EXPORT, 100, HEAD)).toMatchObject({ ok: true, commits: COMMITS.length });
  const files = fc.oneof(
    mutatedText(EXPORT),
    reshapedRecords.map((values) => values.join('')),
  );
  fuzz(fc.tuple(files, chunkSizes), ([text, chunkSize]) => {
    expect(verify(text, chunkSize)).toEqual(verify(text, Infinity));
    if (verify(text, chunkSize, HEAD).ok)
      expect(linesOf(text).slice(0, linesOf(EXPORT).length)).toEqual(linesOf(EXPORT));
  });
});

function backupOf(values: string[]) {
  let text = '';
  const encoder = new BackupEncoder((piece) => (text += piece));
  encoder.start('j', TIME);
  for (const value of values) encoder.add('acme', value);
  encoder.end();
  return text;
}

test('any backup file gives exactly its records, or is refused in words', () => {
  function decode(text: string, chunkSize: number) {
    const values = [];
    const decoder = new BackupDecoder((value) => values.push(value));
    try {
      for (let at = 0; at < text.length; at += chunkSize) decoder.push(text.slice(at, at + chunkSize));
      decoder.end();
      return values;
    } catch (error) {
      expect([error.name, error.message]).toEqual(['Error', expect.stringMatching(/^(is|was) /)]);
      return undefined;
    }
  }
  const backup = backupOf(RECORDS);
  expect(decode(backup, 100)).toEqual(RECORDS);
  fuzz(fc.tuple(mutatedText(backup), chunkSizes), ([text, chunkSize]) => {
    expect([RECORDS, undefined]).toContainEqual(decode(text, chunkSize));
  });
  fuzz(reshapedRecords, (values) => expect([values, undefined]).toContainEqual(decode(backupOf(values), 1000)));
});

test.each(['data', 'body'])('an event whose %s is too deep to write back stops its org, and no reader', (part) => {
  const commits = structuredClone(COMMITS);
  const created = commits.flatMap(({ events }) => events).find(({ type }) => type === 'SkillCreated');
  created[part].defaultParams = { input: DEEP };
  expect(foldOf(recordsOf(commits)).status).toMatchObject({ halt: 'unsupported' });
});
