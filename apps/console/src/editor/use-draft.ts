import { useMemo, useState } from 'react';
import type { Skill } from '#client';
import { BLANK, changedFields, type Draft } from './draft.js';
import { draftOf, type Sketch, sketchOf, withFields } from './sketch.js';

/**
 * Holds a draft and `base`, the saved version that it started from. It moves on to a newer version
 * only if no edit is lost. `hasInvalidSchema` means that the user has typed schema text which does
 * not parse yet, and so is not in the draft.
 */
export function useDraft(latest: Skill | undefined, hasInvalidSchema: boolean) {
  const [base, setBase] = useState(latest);
  const [sketch, setSketch] = useState(() => sketchOf(latest ?? BLANK));
  const draft = useMemo(() => draftOf(sketch), [sketch]);
  const isChanged = changedFields(base ?? BLANK, draft).length > 0 || (!base && draft.slug !== '');

  function rebase(skill: Skill | undefined, edited: Sketch) {
    setBase(skill);
    setSketch(edited);
  }
  if (base && latest?.id === base.id && latest.version > base.version) {
    if (changedFields(base, latest).length === 0) setBase(latest);
    else if (!isChanged && !hasInvalidSchema) rebase(latest, sketchOf(latest));
  }

  return {
    base,
    sketch,
    draft,
    isChanged,
    rebase,
    change: setSketch,
    edit: (fields: Partial<Draft>) => setSketch((before) => withFields(before, fields)),
    /** Takes the saved skill as the base, and keeps any edit made during the request. */
    markSaved: (skill: Skill) => {
      setBase(skill);
      setSketch((now) =>
        now === sketch ? sketchOf(skill) : withFields(now, { slug: skill.slug, name: now.entered.name || skill.slug }),
      );
    },
  };
}
