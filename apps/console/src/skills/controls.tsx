import { useQueryClient } from '@tanstack/react-query';
import type { ComponentProps } from 'react';
import { useLocation } from 'wouter';
import type { Skill } from '#client';
import { canToggle } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { Checkbox } from '../ui/form.js';
import { ErrorNotice, isRefusal, useWrite } from '../ui/queries.js';
import { QuotaDialog } from './quota.js';
import { SlugTakenDialog, type WantedSlug } from './slug-taken.js';

type AddProps = ComponentProps<'button'> & {
  /** The slug and place that the skill asks for first. */
  wanted: WantedSlug;
  /** Says what a copy under another slug would hold. */
  copyHint: string;
  /** It is given another slug if that one was taken. */
  add: (slug?: string) => Promise<Skill>;
};

/** A button that restores or forks a skill and then opens it, or offers a way past the quota or a taken slug. */
export function AddButton({ wanted, copyHint, add, ...button }: AddProps) {
  // A copy opens at another address, so a draft on this page must not be dropped unasked.
  const [, follow] = useLocation();
  const open = ({ id }: Skill) => follow(`/skills/${id}`);
  const { mutate, variables: slug, reset, error, isPending } = useWrite<Skill, string | undefined>(add, open);
  const cache = useQueryClient();
  // A colleague may have restored the skill, so what the page shows of it may be stale.
  function closeAndRefresh() {
    reset();
    void cache.invalidateQueries();
  }
  return (
    <>
      <button {...button} disabled={isPending} onClick={() => mutate(undefined)} />
      {isRefusal(error, 'quota_exceeded') ? (
        <QuotaDialog problem={error.problem} onRetry={() => mutate(slug)} onClose={reset} />
      ) : isRefusal(error, 'slug_taken') ? (
        <SlugTakenDialog
          key={slug}
          wanted={{ ...wanted, slug: slug ?? wanted.slug }}
          copyHint={copyHint}
          onChoose={mutate}
          onClose={reset}
        />
      ) : (
        error && (
          <Dialog title="The skill was not added" onClose={closeAndRefresh}>
            <ErrorNotice error={error} />
          </Dialog>
        )
      )}
    </>
  );
}

export function EnableSwitch({ skill, showsState = false }: { skill: Skill; showsState?: boolean }) {
  const { api, me } = useSession();
  const change = useWrite((enabled: boolean) => api.skills.update(skill.id, { enabled }));
  if (!canToggle(me, skill)) return <span className="small muted">{skill.enabled ? 'Enabled' : 'Disabled'}</span>;
  const isOn = change.isPending ? change.variables : skill.enabled;
  const state = isOn ? 'Enabled' : 'Disabled';
  return (
    <>
      <Checkbox
        role="switch"
        aria-label={`Enable /${skill.slug}`}
        {...(showsState ? { label: state } : { title: state })}
        checked={isOn}
        onChange={change.mutate}
      />
      {change.error && (
        <Dialog title={`/${skill.slug} was not changed`} onClose={change.reset}>
          <ErrorNotice error={change.error} />
        </Dialog>
      )}
    </>
  );
}
