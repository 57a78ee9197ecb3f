// The rules for a skill's files. Their bytes are inert: nothing here runs, compiles or unpacks one.
import { type Fault, type FileEntry, MAX_FILE_BYTES, MAX_FOLDER_BYTES, SKILL_MD, type SkillContent } from '#api';

const MAX_PATH_CHARACTERS = 255;
/** The longest name that Linux file systems take. */
const MAX_NAME_BYTES = 255;

/** Windows opens a device for these names, with any extension. */
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;
/** Windows gives a long name a second one like this, so `GIT~1` can be `.git`. */
const SHORT_NAME = /^[^.]{1,6}~\d(\.[^.]{1,3})?$/;
/** Windows refuses the first ones. The others change the direction of text, and so disguise a name. */
const UNSAFE = /[<>:"|?*\\\p{Cc}\p{Cs}\p{Bidi_Control}]/u;

/** Each file whose bytes a version needs: those beside SKILL.md, and the imported SKILL.md itself. */
export const allFilesOf = ({ files = [], original }: Pick<SkillContent, 'files' | 'original'>): FileEntry[] =>
  original ? [original, ...files] : files;

/** Two paths with the same result are one file on Windows or macOS. */
const folded = (path: string): string =>
  path
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize('NFD')
    // Each change of case joins more spellings: ẞ becomes ß, and that becomes SS.
    .toLowerCase()
    .toUpperCase()
    .toLowerCase();

/** Why a path cannot be written safely inside a folder on every system, if it cannot. */
export function faultOfPath(path: string): string | undefined {
  if (path.length > MAX_PATH_CHARACTERS) return `has over ${MAX_PATH_CHARACTERS} characters; shorten it`;
  if (UNSAFE.test(path)) return 'holds a control character or one of < > : " | ? * \\; rename it';
  for (const name of path.split('/')) {
    const plain = folded(name);
    if (/^\.{0,2}$/.test(plain)) return 'must be a path inside the folder, with no empty, . or .. part';
    if (plain === '.git') return 'is in .git, whose settings can run programs; leave it out';
    if (SHORT_NAME.test(name)) return 'has a name that Windows may take for the short form of another; rename it';
    if (/[. ]$/.test(name)) return 'has a name that ends in a dot or a space, which Windows drops; rename it';
    if (DEVICE.test(name)) return 'has a name that Windows keeps for a device; rename it';
    if (Buffer.byteLength(name) > MAX_NAME_BYTES) return `has a name of over ${MAX_NAME_BYTES} bytes; shorten it`;
  }
  return undefined;
}

/** What a fault about a file has as its `path`. It is quoted as JSON, since it may hold anything. */
export const fieldOfFile = (path: string): string => `files[${JSON.stringify(path.slice(0, MAX_PATH_CHARACTERS))}]`;

const mib = (bytes: number) => `${bytes / 2 ** 20} MiB`;

export function fileFaults({ files = [], original }: Pick<SkillContent, 'files' | 'original'>): Fault[] {
  const faults: Fault[] = [];
  const taken = new TakenPaths();
  for (const { path, size } of files) {
    const tooLarge = size > MAX_FILE_BYTES ? `has ${size} bytes; a file may have ${mib(MAX_FILE_BYTES)}` : undefined;
    const message = faultOfPath(path) ?? taken.take(path) ?? tooLarge;
    if (message !== undefined) faults.push({ path: fieldOfFile(path), message });
  }
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total > MAX_FOLDER_BYTES) {
    faults.push({ path: 'files', message: `have ${total} bytes; a skill may have ${mib(MAX_FOLDER_BYTES)} of files` });
  }
  if (original && (!/^skill\.md$/i.test(original.path) || original.size > MAX_FILE_BYTES)) {
    faults.push({ path: 'original', message: `must be a ${SKILL_MD} of at most ${mib(MAX_FILE_BYTES)}` });
  }
  return faults;
}

/** The files and folders of one skill, as a system that ignores letter case sees them. */
class TakenPaths {
  private readonly taken = new Map<string, { path: string; isFolder: boolean }>();

  /** Adds a file with its folders, or says what it clashes with. */
  take(file: string): string | undefined {
    const names = file.split('/');
    if (folded(names[0] ?? '') === folded(SKILL_MD))
      return `is made from the skill itself; change the template instead`;
    for (let depth = 1; depth <= names.length; depth++) {
      const [path, isFolder] = [names.slice(0, depth).join('/'), depth < names.length];
      const key = folded(path);
      const other = this.taken.get(key);
      if (other === undefined) this.taken.set(key, { path, isFolder });
      else if (other.path !== path) return `is the same as ${other.path} on Windows or macOS; rename one of them`;
      else if (!isFolder || !other.isFolder) return `clashes with another file or folder at ${path}; remove one`;
    }
    return undefined;
  }
}
