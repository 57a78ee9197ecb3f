import { useState } from 'react';
import type { FileEntry, Skill } from '#client';
import { BLANK, changedFields, type Draft, withInferredParameters } from './draft.js';

/**
 * Holds a draft and `base`, the saved version that it started from. It moves on to a newer version
 * only if no edit is lost. `hasInvalidSchema` means that the user has typed schema text which does
 * not parse yet, and so is not in the draft.
 */
export function useDraft(latest: Skill | undefined, hasInvalidSchema: boolean) {
  const [base, setBase] = useState(latest);
  const [typed, setTyped] = useState<Draft>(latest ?? BLANK);
  const draft = withInferredParameters(typed);
  const isChanged = changedFields(base ?? BLANK, draft).length > 0 || (!base && draft.slug !== '');

  function rebase(skill: Skill, edited: Draft) {
    setBase(skill);
    setTyped(edited);
  }
  if (base && latest && latest.version > base.version) {
    if (!isChanged && !hasInvalidSchema) rebase(latest, latest);
    else if (changedFields(base, latest).length === 0) setBase(latest);
  }

  return {
    base,
    draft,
    isChanged,
    rebase,
    replace: setTyped,
    edit: (fields: Partial<Draft>) => setTyped((before) => ({ ...before, ...fields })),
    editFiles: (edit: (files: FileEntry[]) => FileEntry[]) =>
      setTyped((before) => ({ ...before, files: edit(before.files) })),
    /** Takes the saved skill as the base, and keeps any edit made during the request. */
    markSaved: (skill: Skill) => {
      setBase(skill);
      setTyped((now) => (now === typed ? skill : now));
    },
  };
}
