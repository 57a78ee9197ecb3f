// Finds the capabilities that an install would add to this machine, and writes them for a terminal.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSkillMd } from '#formats';
import { type Capability, isInstruction, kindOf, statedIn } from '#formats/capabilities';
import { type Manifest, manifestValueOf, type DownloadedFile } from './folder.js';

export type { Capability };

/** A copy of the skill that is on this machine already. */
interface Copy {
  folder: string;
  found: Manifest;
}

/** The capabilities of `files`, without those that one of `copies` has already. */
export function newCapabilities(files: DownloadedFile[], copies: Copy[]): Capability[] {
  const stated = files.flatMap((file) => (isInstruction(file.path) ? statedIn(file.path, file.bytes) : []));
  const wholeFiles = files.flatMap((file) => {
    const kind = kindOf(file, stated);
    const isKnown = copies.some(({ found }) => found.get(file.path) === manifestValueOf(file));
    return kind === undefined || isKnown ? [] : { kind, path: file.path };
  });
  const known = new Set(copies.flatMap(statedInCopy).map((capability) => JSON.stringify(capability)));
  return [...stated.filter((capability) => !known.has(JSON.stringify(capability))), ...wholeFiles];
}

function statedInCopy({ folder, found }: Copy): Capability[] {
  return [...found.keys()].filter(isInstruction).flatMap((path) => statedIn(path, readFileSync(join(folder, path))));
}

/** One line for each capability, and more for a text of several lines. Nothing is cut. */
export function describe(capabilities: Capability[]): string[] {
  return capabilities.flatMap(({ kind, path, text }) => {
    const place = isSkillMd(path) ? '' : `${path}: `;
    const [first, ...rest] = text === undefined ? [path] : `${place}${text}`.split('\n').filter((line) => line.trim());
    return [`  ${kind.padEnd(8)}  ${first ?? ''}`, ...rest.map((line) => `          | ${line}`)];
  });
}
