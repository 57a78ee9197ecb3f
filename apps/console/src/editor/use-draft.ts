import { useState } from 'react';
import type { Skill } from '#client';
import { BLANK, changedFields, completed, type Draft } from './draft.js';

/**
 * A draft, and the saved version that it started from. It moves on to a newer version only where no work is lost.
 * `isHalfTyped` says that there is work which the draft cannot hold yet.
 */
export function useDraft(latest: Skill | undefined, isHalfTyped: boolean) {
  const [base, setBase] = useState(latest);
  const [typed, setTyped] = useState<Draft>(latest ?? BLANK);
  const draft = completed(typed);
  const isChanged = changedFields(base ?? BLANK, draft).length > 0 || (!base && draft.slug !== '');

  function rebase(skill: Skill, edited: Draft) {
    setBase(skill);
    setTyped(edited);
  }
  if (base && latest && latest.version > base.version) {
    if (!isChanged && !isHalfTyped) rebase(latest, latest);
    else if (changedFields(base, latest).length === 0) setBase(latest);
  }

  return {
    base,
    draft,
    isChanged,
    rebase,
    replace: setTyped,
    edit: (fields: Partial<Draft>) => setTyped((before) => ({ ...before, ...fields })),
    /** What was typed while the save was on its way stays. */
    noteSaved: (skill: Skill) => {
      setBase(skill);
      setTyped((now) => (now === typed ? skill : now));
    },
  };
}
