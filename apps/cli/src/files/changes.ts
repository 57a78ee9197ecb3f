import type { Skill } from '#client';
import { LIVE } from '#domain';
import { type FileVersion, latestOf } from '#formats';
import { contentOver, isContentOf, type LocalSkill } from './content.js';

/** The writes that make a skill on the server match its file. */
export interface Changes {
  /** The versions to save, in order. Each then gets its labels. */
  saves: FileVersion[];
  /** Labels for versions that the server has already. */
  labels: [label: string, version: number][];
}

/** `history` is oldest first. For a file with one version, the current skill is enough. */
export function changesFor(file: LocalSkill, history: Skill[], labels: Skill['labels']): Changes {
  const now = history.at(-1);
  const latest = latestOf(file);
  const numbers = new Map<FileVersion, number>();
  let next = 0;
  for (const version of file.versions) {
    const index = history.findIndex((it, at) => at >= next && isContentOf(it, file, version.content));
    if (index === -1) break;
    numbers.set(version, history[index]?.version ?? 0);
    next = index + 1;
  }
  const isCurrent = now && isContentOf(now, file) && (file.enabled ?? now.enabled) === now.enabled;
  if (!isCurrent) numbers.delete(latest);
  else if (numbers.has(latest)) numbers.set(latest, now.version);

  const isSet = (label: string, { content }: FileVersion) =>
    history.some(
      (it) => Object.hasOwn(labels, label) && it.version === labels[label] && isContentOf(it, file, content),
    );
  return {
    saves: file.versions
      .filter((version) => !numbers.has(version))
      .map((it) => (now ? { ...it, content: contentOver(now, file, it.content) } : it)),
    labels: [...numbers].flatMap(([version, number]) =>
      version.labels.filter((label) => !isSet(label, version)).map((label): [string, number] => [label, number]),
    ),
  };
}

/** Adds a move of the label `live` to the file's latest version. */
export function withLiveLabel({ saves, labels }: Changes, { version }: Skill): Changes {
  const last = saves.at(-1);
  if (!last) return { saves, labels: [...labels, [LIVE, version]] };
  return { saves: saves.with(-1, { ...last, labels: [...last.labels, LIVE] }), labels };
}
