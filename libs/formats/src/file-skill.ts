import { Refusal, refusalOf, type SkillContent } from '#api';

/** An error or a warning about a file. */
export interface Diagnostic {
  code: string;
  message: string;
  /** Counts from 1. There is none if it concerns no line, as for the file's name or its folder. */
  line?: number;
}

export interface SkillFile {
  /** The file's absolute path, split into its folders and its name. */
  segments: string[];
  /** How many folders lie between the folder that the user named and the file. */
  depth: number;
  text: string;
}

export interface FileVersion {
  content: SkillContent;
  labels: string[];
  /** Maps a field of the skill, and a line within that field, to a line of the file. */
  lineOf: (path: string, line?: number) => number;
}

/** Where a slug comes from, and how the user can get another, as in "rename the file". */
export interface SlugOrigin {
  line: number;
  advice: string;
}

/** A skill as it was read from a file. */
export interface FileSkill {
  slug: string;
  slugOrigin: SlugOrigin;
  /** The slugs to try, in order, if `slug` is reserved or another file wants it too. */
  fallbackSlugs?: string[];
  /** Oldest first, and never empty. Only Langfuse has several. */
  versions: FileVersion[];
  /** Undefined if the format cannot say whether a skill is enabled. */
  enabled?: boolean;
  /** Whether the file has Skillog's own keys under `metadata`. */
  isOwnFormat?: boolean;
  /** The skill's `digestOf` at export, which shows whether the server's copy has changed. */
  base?: string;
  warnings: Diagnostic[];
}

export interface ReadFailure {
  slug: string | null;
  faults: Diagnostic[];
}

export type ReadResult = FileSkill | ReadFailure;

export const fileFault = (line: number, message: string): Refusal =>
  refusalOf('invalid_request', [{ path: '', line, message }]);

export function latestOf({ versions }: FileSkill): FileVersion {
  const latest = versions.at(-1);
  if (!latest) throw new Error('A skill has no version');
  return latest;
}

/** Turns a `Refusal` into a `ReadFailure`, so that one bad skill does not stop the others. */
export function catchRefusal(slug: string | null, read: () => ReadResult[]): ReadResult[] {
  try {
    return read();
  } catch (error) {
    // A regular expression overflows the stack on a single expression that is megabytes long.
    if (error instanceof RangeError) {
      return [{ slug, faults: [{ code: 'too_large', message: 'It is too large to read. Shorten it' }] }];
    }
    if (!(error instanceof Refusal)) throw error;
    const faults = (error.extensions.errors ?? []).map(({ message, line = 1 }) => ({
      code: error.code,
      message,
      line,
    }));
    return [{ slug, faults }];
  }
}
