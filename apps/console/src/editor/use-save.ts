import { useMemo } from 'react';
import type { SavedSkill, Skill } from '#client';
import { isStricter, useRules } from '../reviews/rules.js';
import { isSamePlacement } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { isRefusal, useWrite } from '../ui/queries.js';
import type { Diagnostic } from './decorations.js';
import { changedFields, contentOf, type Draft, patchOf, placementOf } from './draft.js';
import { faultsOf, unmendedFaults } from './faults.js';
import { lossesOf } from './placement.js';

/** Stops a save until the user has agreed to what its move does. */
export class UnconfirmedMove extends Error {
  constructor(readonly isStricter: boolean) {
    super();
  }
}

class EmptyTemplate extends Error {}

/** What the user has agreed to, each after a save that stopped. */
interface Consent {
  allowSecrets?: boolean;
  allowMove?: boolean;
  /** Brings the skill back first, if someone has deleted it. */
  allowRestore?: boolean;
}

interface Attempt {
  consent: Consent;
  draft: Draft;
  note: string;
}

/** The preview reports the faults of these refusals for as long as they last. */
const PREVIEWED = ['invalid_schema', 'undeclared_placeholder', 'forbidden_marker'] as const;

/** Whether the user has changed what an error without a list of faults was about. */
function isMended(error: Error | null, sent: Draft, now: Draft): boolean {
  if (error instanceof EmptyTemplate) return now.template !== sent.template;
  return isRefusal(error, 'slug_taken') && (now.slug !== sent.slug || !isSamePlacement(now, sent));
}

/** A new list on each keystroke would put the template's remarks back at their old line numbers. */
const NO_FAULTS: Diagnostic[] = [];

interface Options {
  base: Skill | undefined;
  draft: Draft;
  note: string;
  newContents: () => Promise<Blob[]>;
  onSaved: (skill: Skill) => void;
}

/** Saves a draft as the next version of `base`, or as a new skill. */
export function useSave({ base, draft, note, newContents, onSaved }: Options) {
  const { api } = useSession();
  const rules = useRules();

  async function requireHarmlessMove(skill: Skill) {
    if (isSamePlacement(skill, draft)) return;
    const { data = [] } = await rules.refetch({ throwOnError: true });
    const hasStricterRule = isStricter(data, skill, draft);
    if (hasStricterRule || skill.openReview || lossesOf(skill, draft).length > 0) {
      throw new UnconfirmedMove(hasStricterRule);
    }
  }

  /** A colleague, or an earlier attempt, may have restored the skill already. */
  const restore = (id: string) =>
    api.skills.get(id).catch((error: unknown) => {
      if (!isRefusal(error, 'not_found')) throw error;
      return api.skills.restore(id);
    });

  async function send({ allowSecrets, allowMove, allowRestore }: Consent): Promise<SavedSkill> {
    if (draft.template.trim() === '' && draft.template !== base?.template) {
      throw new EmptyTemplate('Write the template first. Without one, a call would give an empty prompt.');
    }
    if (base && !allowMove) await requireHarmlessMove(base);
    const restored = base && allowRestore ? await restore(base.id) : undefined;
    const { slug, frontMatter } = draft;
    const named = { ...draft, name: draft.name || slug };
    const extras = { note: note.trim() || undefined, allowSecrets };
    const contents = await newContents();
    if (!base) {
      return api.skills.create(
        { ...contentOf(named), slug, frontMatter, ...placementOf(draft), ...extras },
        { contents },
      );
    }
    const { version } = restored && changedFields(base, restored).length === 0 ? restored : base;
    return api.skills.update(base.id, { ...patchOf(base, named), ...extras }, { ifVersion: version, contents });
  }

  const write = useWrite(async (attempt: Attempt) => {
    const saved = await send(attempt.consent);
    onSaved(saved);
    return saved;
  });
  const sent = write.variables;
  const error = sent && !isMended(write.error, sent.draft, draft) ? write.error : null;
  const isSameDraft = sent?.draft === draft;
  const faults = useMemo(() => {
    if (!sent || !error || (!isSameDraft && PREVIEWED.some((code) => isRefusal(error, code)))) return NO_FAULTS;
    return unmendedFaults(faultsOf(error), { ...sent.draft, note: sent.note }, { ...draft, note });
  }, [error, sent, isSameDraft, draft, note]);

  return {
    saved: write.data,
    isPending: write.isPending,
    reset: write.reset,
    error,
    hasTriedRestore: sent?.consent.allowRestore === true,
    /** Whether the draft is still the one that was last sent. A consent to it must not cover a later one. */
    isSameDraft,
    /** The faults of the refused save that are not mended yet. */
    faults,
    start: () => write.mutate({ consent: {}, draft, note }),
    /** Repeats the save that stopped, with one more consent. */
    retry: (more?: Consent) => write.mutate({ consent: { ...(isSameDraft && sent.consent), ...more }, draft, note }),
  };
}

export type Save = ReturnType<typeof useSave>;
