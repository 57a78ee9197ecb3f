import type { ComponentProps } from 'react';
import type { Skill } from '#client';
import { navigateWithoutAsking } from '../shell/navigation.js';
import { Dialog } from '../ui/dialog.js';
import { Failure, isRefusal } from '../ui/failure.js';
import { useChange } from '../ui/use-change.js';
import { QuotaDialog } from './quota.js';

/** Brings a skill into being, as a restore or a fork does, and opens it. */
export function AddButton({ add, ...button }: { add: () => Promise<Skill> } & ComponentProps<'button'>) {
  const { mutate, reset, error, isPending } = useChange(add, ({ id }) => navigateWithoutAsking(`/skills/${id}`));
  return (
    <>
      <button {...button} disabled={isPending} onClick={() => mutate()} />
      {isRefusal(error, 'quota_exceeded') ? (
        <QuotaDialog problem={error.problem} onRoom={() => mutate()} onClose={reset} />
      ) : (
        error && (
          <Dialog title="The skill was not added" onClose={reset}>
            <Failure error={error} />
          </Dialog>
        )
      )}
    </>
  );
}
