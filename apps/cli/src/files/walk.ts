import { messageOf } from '#server/config';
import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { formatByName, isCommandsFolder, isPartial, isSkillMd } from '#formats';

/** In a tool's folder, such as `.claude`, only the subfolders that hold prompts are read. */
const TOOL_FOLDER = /^\.(claude|github|gemini|agents|codex|cursor)$/i;
const PROMPTS_FOLDER = /^(commands|prompts|skills)$/i;
const NEVER_ENTERED = /^(node_modules|__pycache__|__MACOSX|\..*)$/;
/** A collection may sort its skills into these folders below `skills`. In a tool's folder they are the tool's own. */
const SHELF_FOLDER = /^\.(curated|experimental|system)$/;
/** Markdown here is documentation or an agent's definition, unless it lies in a commands folder. */
const PROSE_FOLDER = /^(docs?|agents)$/i;
const NEVER_A_SKILL = /^(\.|(readme|licen[cs]es?)([.-]\w\w(-\w\w)?)?\.md$)|\.(instructions|agent|chatmode)\.md$/i;
const PROJECT_DOCUMENT =
  /^(AGENTS|AUTHORS|CHANGELOG|CLAUDE|CODE_OF_CONDUCT|CONTRIBUTING|GEMINI|NOTICE|SECURITY|SOURCES|SUPPORT)\.md$/;

export interface FoundFile {
  path: string;
  /** How deep the file lies in the folder that was named. Undefined if it was named itself. */
  depth?: number;
  /** The outermost SKILL.md whose folder holds this file too. */
  within?: string;
  /** Why the file cannot be read, if it cannot. */
  problem?: string;
}

/** The files that may hold skills, each once, in an order that depends only on their names. */
export function findFiles(paths: string[]): FoundFile[] {
  const seen = new Set<string>();
  const found: FoundFile[] = [];

  function visit(
    path: string,
    depth: number | undefined,
    accepts: (isFolder: boolean) => boolean,
    inSkill: boolean,
    within?: string,
  ) {
    try {
      const stats = statSync(path);
      const real = realpathSync(path);
      if (!accepts(stats.isDirectory()) || seen.has(real)) return;
      seen.add(real);
      if (stats.isDirectory()) enter(path, depth === undefined ? 0 : depth + 1, inSkill, within);
      else if (stats.isFile()) found.push({ path, depth, within });
      else if (depth === undefined) found.push({ path, problem: 'it is neither a file nor a folder' });
    } catch (error) {
      // An unreadable folder is always reported, but a broken link only if named like a prompt.
      const isBrokenLink = /ENOENT|ELOOP/.test(messageOf(error));
      if (!isBrokenLink || accepts(false)) found.push({ path, depth, within, problem: messageOf(error) });
    }
  }

  function enter(folder: string, depth: number, inSkill: boolean, outer?: string) {
    const entries = readdirSync(folder, { withFileTypes: true }).sort(byName);
    const folders = resolve(folder).split(/[\\/]/);
    const own = folders.at(-1) ?? '';

    const skillMd = entries.find((entry) => isSkillMd(entry.name, own) && !entry.isDirectory());
    const onlySkillMd = inSkill || skillMd !== undefined;
    const isCollection = own === 'skills' && !TOOL_FOLDER.test(folders.at(-2) ?? '');
    const inCommands = folders.some(isCommandsFolder);
    const isProse = !inCommands && folders.slice(folders.length - depth).some((name) => PROSE_FOLDER.test(name));

    for (const entry of entries) {
      const { name } = entry;
      const within = outer ?? (skillMd && !isSkillMd(name) ? join(folder, skillMd.name) : undefined);
      // A link in a skill's folder is one of its files, and may not lead the search outside.
      if (within !== undefined && entry.isSymbolicLink()) continue;
      const accepts = (isFolder: boolean) => {
        if (TOOL_FOLDER.test(own)) return isFolder && PROMPTS_FOLDER.test(name);
        if (isFolder)
          return TOOL_FOLDER.test(name) || (isCollection && SHELF_FOLDER.test(name)) || !NEVER_ENTERED.test(name);
        if (onlySkillMd) return isSkillMd(name);
        const format = formatByName(name);
        if (format === undefined || NEVER_A_SKILL.test(name) || isPartial(name)) return false;
        return format !== 'claude' || !(isProse || (!inCommands && PROJECT_DOCUMENT.test(name)));
      };
      visit(join(folder, name), depth, accepts, onlySkillMd && !TOOL_FOLDER.test(name), within);
    }
  }

  for (const path of paths) visit(path, undefined, () => true, false);
  return found;
}

/** Sorts links last, so that a file which also has a link is found under its real path. */
function byName(a: Dirent, b: Dirent): number {
  return Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()) || (a.name < b.name ? -1 : 1);
}
