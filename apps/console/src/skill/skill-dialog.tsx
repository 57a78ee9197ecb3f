import { useQueryClient } from '@tanstack/react-query';
import type { ComponentProps } from 'react';
import type { LabelledWriteOptions, Skill } from '#client';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';

type Props<Values extends object, Result> = {
  skill: Skill;
  /** `unchanged` has the server refuse the write if the skill changes at the last moment. */
  write: (values: Values, unchanged: LabelledWriteOptions) => Promise<Result>;
} & Omit<ComponentProps<typeof ActionDialog<Values, Result>>, 'write'>;

/**
 * An `ActionDialog` that changes a skill only if it is still as the page showed it when the dialog
 * opened. Otherwise it says what happened meanwhile, and the page is read again when it is closed.
 */
export function SkillDialog<Values extends object, Result>(props: Props<Values, Result>) {
  const { skill, initial = {} as Values, write, children, ...dialog } = props;
  const { api } = useSession();
  const cache = useQueryClient();

  async function writeIfUnchanged(values: Values & { seen: Skill }) {
    const { seen } = values;
    const change = changeBetween(seen, await api.skills.get(seen.id));
    if (change !== undefined) {
      const remedy = 'Close this to see the skill as it is now.';
      throw new Error(`This skill has changed since the page was loaded: ${change}. Nothing was done. ${remedy}`);
    }
    const result = await write(values, { ifVersion: seen.version, ifLabels: seen.labels });
    // The dialog stays open until the page is up to date, or the next one could conflict with this write.
    await cache.invalidateQueries({ queryKey: ['skill', seen.id] });
    return result;
  }
  return (
    <ActionDialog {...dialog} initial={{ ...initial, seen: skill }} write={writeIfUnchanged}>
      {(values, change) =>
        typeof children === 'function' ? children(values, (fields) => change({ ...values, ...fields })) : children
      }
    </ActionDialog>
  );
}

function changeBetween(seen: Skill, now: Skill): string | undefined {
  if (now.version !== seen.version) return `${now.updatedBy} saved version ${now.version}`;
  const [before, after] = [new Map(Object.entries(seen.labels)), new Map(Object.entries(now.labels))];
  const label = [...after.keys(), ...before.keys()].find((name) => before.get(name) !== after.get(name));
  if (label !== undefined) {
    const version = after.get(label);
    return `the label ${label} ${version === undefined ? 'was removed' : `now names version ${version}`}`;
  }
  if (now.openReview?.id === seen.openReview?.id) return undefined;
  return now.openReview ? `version ${now.openReview.version} is now in review` : 'its review has ended';
}
