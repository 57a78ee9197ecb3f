// The lock file may come from a cloned repository, so nothing in it is trusted. It names no server,
// and all its paths lie below it.
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Static, Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { LABEL_PATTERN, MAX_SLUG_LENGTH, SLUG_PATTERN } from '#api';
import { faultOfPath } from '#call';
import { decodeText } from '#text';
import { Failure } from '../terminal/output.js';
import { hasSkillMd, isPresent, type Manifest, MANIFEST_VALUE, replaceFile } from './folder.js';

export const LOCK_FILE = 'skillog-lock.json';
const FORMAT = 1;

/** An id becomes part of a URL. */
export const SKILL_ID = /^[\w-]{1,100}$/;

const nameLike = ({ source }: RegExp) => Type.String({ pattern: source, maxLength: MAX_SLUG_LENGTH });

export const LockEntry = Type.Object({
  slug: nameLike(SLUG_PATTERN),
  label: Type.Optional(nameLike(LABEL_PATTERN)),
  version: Type.Integer({ minimum: 1, maximum: 1e15 }),
  id: Type.String({ pattern: SKILL_ID.source }),
  workspace: nameLike(SLUG_PATTERN),
  dirs: Type.Array(Type.String(), { minItems: 1 }),
  digests: Type.Object({}, { additionalProperties: Type.String({ pattern: MANIFEST_VALUE.source }) }),
});
const Stored = Type.Object({ lockfileVersion: Type.Literal(FORMAT), skills: Type.Array(LockEntry) });

/** One version of a skill, and how it was chosen: by what a call of the slug and label gets in the workspace. */
export interface Pin extends Omit<Static<typeof LockEntry>, 'dirs' | 'digests'> {
  manifest: Manifest;
}

/** A pin, and the folders that hold its `SLUG/`. They are relative to the lock file, with `/` between their parts. */
export interface Locked {
  pin: Pin;
  dirs: string[];
}

export const nameOf = ({ slug, label }: Pick<Pin, 'slug' | 'label'>): string =>
  label === undefined ? slug : `${slug}@${label}`;

export const isLockableDir = (dir: string): boolean => dir === '.' || faultOfPath(dir) === undefined;

export class Lock {
  readonly file: string;
  /** The keys are `DIR/SLUG`. */
  private pins: Map<string, Pin>;
  private readonly unsaved = new Map<string, Pin | undefined>();

  constructor(readonly root: string) {
    this.file = join(root, LOCK_FILE);
    this.pins = readPins(this.file);
  }

  get(dir: string, slug: string): Pin | undefined {
    const key = posix.join(dir, slug);
    return this.unsaved.has(key) ? this.unsaved.get(key) : this.pins.get(key);
  }

  /** Without `pin`, the skill is dropped from `dir`. The file changes at the next `save`. */
  set(dir: string, slug: string, pin?: Pin): void {
    const old = this.get(dir, slug);
    if ((old && identityOf(old)) !== (pin && identityOf(pin))) this.unsaved.set(posix.join(dir, slug), pin);
  }

  /** The saved pins by slug, of all folders or only of `dirs`. */
  list(dirs?: string[]): Locked[] {
    return groupByPin(this.pins, dirs);
  }

  /** The saved folders of `slug`. */
  dirsOf(slug: string): string[] {
    return [...this.pins].flatMap(([key, pin]) => (pin.slug === slug ? posix.dirname(key) : []));
  }

  /** Reads the file again first, to keep what git or an editor has written meanwhile. An empty lock is removed. */
  save(): void {
    if (this.unsaved.size === 0) return;
    this.pins = readPins(this.file);
    for (const [key, pin] of this.unsaved) {
      if (pin) this.pins.set(key, pin);
      else this.pins.delete(key);
    }
    const skills = this.list().map(({ pin, dirs }) => lockEntryOf(pin, dirs));
    if (skills.length === 0) rmSync(this.file, { force: true });
    else replaceFile(this.file, `${JSON.stringify({ lockfileVersion: FORMAT, skills }, null, 2)}\n`);
    this.unsaved.clear();
  }
}

/** Joins the folders that hold the same pin, and sorts by slug. The keys of `pins` are `DIR/SLUG`. */
export function groupByPin(pins: Iterable<[string, Pin]>, dirs?: string[]): Locked[] {
  const groups = new Map<string, Locked>();
  for (const [key, pin] of [...pins].sort(([a], [b]) => compare(a, b))) {
    const dir = posix.dirname(key);
    if (dirs && !dirs.includes(dir)) continue;
    const identity = identityOf(pin);
    groups.set(identity, { pin, dirs: [...(groups.get(identity)?.dirs ?? []), dir] });
  }
  return [...groups.values()].sort((a, b) => compare(a.pin.slug, b.pin.slug));
}

/** The order must not depend on the locale, or two machines would write different files. */
const compare = (a: string, b: string) => Number(a > b) - Number(a < b);

export function lockEntryOf(
  { slug, label, version, id, workspace, manifest }: Pin,
  dirs: string[],
): Static<typeof LockEntry> {
  const digests = Object.fromEntries([...manifest].sort(([a], [b]) => compare(a, b)));
  return { slug, label, version, id, workspace, dirs, digests };
}

export function readLockEntry({ dirs, digests, ...fields }: Static<typeof LockEntry>): Locked {
  return { pin: { ...fields, manifest: new Map(Object.entries<string>(digests)) }, dirs };
}

const identityOf = (pin: Pin) => JSON.stringify(lockEntryOf(pin, []));

function readPins(file: string): Map<string, Pin> {
  const pins = new Map<string, Pin>();
  for (const { pin, dirs } of isPresent(file) ? readEntries(file).map(readLockEntry) : []) {
    if (!hasSkillMd(pin.manifest)) throw unusable(file, `has no SKILL.md for ${pin.slug}`);
    for (const dir of dirs) {
      if (!isLockableDir(dir)) throw unusable(file, `names ${JSON.stringify(dir)}, which is no plain folder below it`);
      const key = posix.join(dir, pin.slug);
      if (pins.has(key)) throw unusable(file, `pins ${key} twice`);
      pins.set(key, pin);
    }
  }
  return pins;
}

function readEntries(file: string): Static<typeof LockEntry>[] {
  if (!lstatSync(file).isFile()) throw unusable(file, 'is a link or a folder');
  const text = decodeText(readFileSync(file));
  if (typeof text !== 'string') throw unusable(file, `has ${text.cause}`);
  if (/^(<{7}|={7}|>{7})/m.test(text)) {
    throw new Failure(`${file} has a merge conflict.`, 'Keep one entry for each skill, then run `skillog install`.');
  }
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch {
    throw unusable(file, 'is not JSON');
  }
  if (Value.Check(Stored, stored)) return stored.skills;
  if (Value.Check(Type.Object({ lockfileVersion: Type.Integer({ exclusiveMinimum: FORMAT }) }), stored)) {
    throw new Failure(`${file} is from a newer Skillog.`, 'Upgrade this one.');
  }
  throw unusable(file, `has a missing or wrong value at ${Value.Errors(Stored, stored).First()?.path || 'its top'}`);
}

const unusable = (file: string, fault: string) =>
  new Failure(`${file} ${fault}.`, 'Restore it from git, or delete it and install the skills again.');
