import { type Command, Option } from 'commander';
import type { DlpPolicy, SkillogClient } from '#client';
import { messageOf } from '#server/config';
import { clientCommand, commandGroup, type Pair, pairs, repeated, versionNumber } from '../arguments/declare.js';
import { isObject } from '../authoring/parameters.js';
import { readText } from '../files/read-text.js';
import type { CommonOptions } from '../session/session.js';
import { printTable } from '../terminal/list.js';
import { Failure, printJson, say } from '../terminal/output.js';
import { isConflict } from './member.js';

const MAX_TRIES = 20;

type TermLists = DlpPolicy['terms'];

interface Changes extends CommonOptions {
  file?: string;
  ifVersion?: number;
  on?: boolean;
  off?: boolean;
  mask?: string[];
  block?: string[];
  allow?: string[];
  regions?: string;
  restoreInUrls?: string;
  pattern?: Pair[];
  terms?: Pair[];
  remove?: string[];
}

export function policyCommand(): Command {
  const description = "Show or change the org's masking policy";
  const group = commandGroup('policy', description, 'skillog policy set --block CARD');
  return group.addCommand(show(), { isDefault: true }).addCommand(set());
}

const show = () =>
  clientCommand('show', 'Show the policy')
    .example('skillog policy show --json > policy.json')
    .asMember(async ({ client }, options: CommonOptions) => {
      const { policy, version } = await client.dlp.versionedPolicy();
      await print(policy, options);
      say(`To save an edited copy: skillog policy set --file FILE --if-version ${version}`);
    });

const set = () =>
  clientCommand('set', 'Change what the flags name, and keep the rest')
    .example('skillog policy set --block CARD --allow IP')
    .example("skillog policy set --pattern 'TICKET=TCK-\\d{6}' --terms CUSTOMER=customers.txt")
    .option('--file <path>', 'replace the whole policy with this JSON file, then apply the other flags')
    .option('--if-version <version>', 'refuse unless the policy is at the version that `show` named', versionNumber)
    .addOption(new Option('--on', 'turn masking on').conflicts('off'))
    .option('--off', 'turn all masking off')
    .option('--mask <type>', 'mask this type; repeatable', repeated)
    .option('--block <type>', 'refuse a request that holds this type; repeatable', repeated)
    .option('--allow <type>', 'leave this type as it is; repeatable', repeated)
    .option('--regions <codes>', 'countries whose national phone numbers are recognised, as in US,DE')
    .option(
      '--restore-in-urls <types>',
      'types that the chat gateway restores inside URLs, as in EMAIL,IP; "" for none',
    )
    .option('--pattern <type=regex>', "add or replace a type of the org's own; repeatable", pairs)
    .option('--terms <type=path>', 'the same, from a file with one term on each line; repeatable', pairs)
    .option('--remove <type>', "remove a type of the org's own; repeatable", repeated)
    .asMember(async ({ client: { dlp } }, changes: Changes) => {
      const terms = await termsIn(changes.terms ?? []);
      const change = (base: Partial<DlpPolicy>) => changed(base, changes, terms);
      const { file, ifVersion } = changes;
      if (file === undefined && ifVersion === undefined) return print(await update(dlp, change), changes);
      // The server fills in what the file leaves out, and validates the result.
      const base = file === undefined ? await dlp.policy() : await policyIn(file);
      return print(await dlp.setPolicy(change(base), { ifVersion }), changes);
    });

/** If another admin saves first, the change is made again on top of theirs. */
async function update(dlp: SkillogClient['dlp'], change: (base: DlpPolicy) => Partial<DlpPolicy>): Promise<DlpPolicy> {
  for (let tries = 1; ; tries++) {
    const { policy, version } = await dlp.versionedPolicy();
    try {
      return await dlp.setPolicy(change(policy), { ifVersion: version });
    } catch (error) {
      if (!isConflict(error) || tries === MAX_TRIES) throw error;
    }
  }
}

const typeOf = (name: string) => name.trim().toUpperCase();

function termsIn(files: Pair[]): Promise<TermLists> {
  return Promise.all(files.map(async ([name, path]) => ({ type: typeOf(name), terms: linesOf(await readText(path)) })));
}

async function policyIn(path: string): Promise<Partial<DlpPolicy>> {
  const text = await readText(path);
  try {
    const policy: unknown = JSON.parse(text);
    if (!isObject(policy)) throw new Error('it is no object');
    return policy;
  } catch (error) {
    throw new Failure(`${path} is not a policy in JSON: ${messageOf(error)}`, 'See one: skillog policy show --json');
  }
}

function changed(base: Partial<DlpPolicy>, changes: Changes, terms: TermLists): Partial<DlpPolicy> {
  const listed = (values: string[] = []) => values.flatMap((value) => value.split(',')).map(typeOf);
  const patterns = (changes.pattern ?? []).map(([name, pattern]) => ({ type: typeOf(name), pattern }));
  const removed = listed(changes.remove);
  const policy = { ...base };

  if (changes.on ?? changes.off) policy.enabled = changes.on ?? false;
  if (changes.regions !== undefined) policy.regions = listed([changes.regions]).filter(Boolean);
  if (changes.restoreInUrls !== undefined) policy.restoreInUrls = listed([changes.restoreInUrls]).filter(Boolean);
  else if (removed.length > 0) policy.restoreInUrls = base.restoreInUrls?.filter((type) => !removed.includes(type));
  if (patterns.length + removed.length > 0) policy.patterns = replacing(base.patterns, patterns, removed);
  if (terms.length + removed.length > 0) policy.terms = replacing(base.terms, terms, removed);

  const types = new Map(Object.entries(base.types ?? {}));
  for (const type of removed) {
    const isOwn = [...(base.patterns ?? []), ...(base.terms ?? [])].some((own) => own.type === type);
    if (!isOwn) throw new Failure(`--remove: the org has no type ${type} of its own. For a built-in one, use --allow.`);
    types.delete(type);
  }
  const actions = (['mask', 'block', 'allow'] as const).flatMap((action) =>
    listed(changes[action]).map((type) => [type, action] as const),
  );
  if (new Map(actions).size < actions.length) throw new Failure('Name each type once in --mask, --block and --allow.');
  return { ...policy, types: Object.fromEntries([...types, ...actions]) };
}

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

function replacing<T extends { type: string }>(current: T[] | undefined, added: T[], removed: string[]): T[] {
  const gone = [...removed, ...added.map(({ type }) => type)];
  return [...(current ?? []).filter(({ type }) => !gone.includes(type)), ...added];
}

async function print(policy: DlpPolicy, { json }: CommonOptions): Promise<void> {
  if (json) {
    printJson(policy);
    return;
  }
  const own = [
    ...policy.patterns.map(({ type, pattern }) => ({ type, how: pattern })),
    ...policy.terms.map(({ type, terms }) => ({ type, how: `${terms.length} terms` })),
  ];
  const builtIn = Object.keys(policy.types)
    .filter((type) => !own.some((each) => each.type === type))
    .map((type) => ({ type, how: finderOf(type, policy) }));
  const rows = [...builtIn, ...own].map(({ type, how }) => [type, policy.types[type] ?? 'mask', how]);
  await printTable([['TYPE', 'ACTION', 'FOUND BY'], ...rows]);
  if (policy.restoreInUrls?.length) say(`Restored inside URLs too: ${policy.restoreInUrls.join(', ')}`);
  if (!policy.enabled) say('Masking is off, so none of this applies. Turn it on: skillog policy set --on');
}

function finderOf(builtInType: string, { regions }: DlpPolicy): string {
  if (builtInType === 'PERSON' || builtInType === 'LOCATION') return "the server's recognizer";
  return builtInType === 'PHONE' ? `built in; regions ${regions.join(', ')}` : 'built in';
}
