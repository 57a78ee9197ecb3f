import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Skill } from '#client';
import { readText } from '../files/read-text.js';
import { Failure, say, shellWord } from '../terminal/output.js';

/** Opens the template in the user's editor and saves the result. On failure the file is kept. */
export async function editTemplate(skill: Skill, save: (template: string) => Promise<void>): Promise<void> {
  const editor = chooseEditor();
  const folder = await mkdtemp(join(tmpdir(), 'skillog-'));
  const file = join(folder, 'template.md');
  // Editors add a final line break, which must not count as a change.
  const addedEnd = skill.template.endsWith('\n') ? '' : '\n';
  await writeFile(file, skill.template + addedEnd);
  const opened = await readText(file);
  try {
    await run(editor, file);
    const text = await readText(file);
    if (text === opened) await save(skill.template);
    else await save(addedEnd ? text.replace(/\n$/, '') : text);
  } catch (error) {
    say(`Your text is kept in ${file}`, `To send it again: skillog edit ${skill.id} --file ${shellWord(file)}`);
    throw error;
  }
  await rm(folder, { recursive: true });
}

function chooseEditor(): string {
  const chosen = [process.env.VISUAL, process.env.EDITOR].find(Boolean);
  if (chosen) return chosen;
  if (process.stdin.isTTY) return process.platform === 'win32' ? 'notepad' : 'vi';
  throw new Failure('Nothing to change: give a flag such as --template or --file, or set EDITOR.');
}

/** Runs the editor through the shell, because EDITOR often has flags, as in `code --wait`. */
async function run(editor: string, file: string): Promise<void> {
  const quoted = process.platform === 'win32' ? `"${file}"` : shellWord(file);
  const child = spawn(`${editor} ${quoted}`, { shell: true, stdio: ['inherit', process.stderr, 'inherit'] });
  await once(child, 'exit');
  if (child.exitCode !== 0) throw new Failure(`The editor (${editor}) failed, so nothing was changed.`);
}
