import { useEffect, useEffectEvent, useId, useMemo, useState } from 'react';
import { type SavedSkill, type Skill, SkillogError } from '#client';
import { FrontMatterCard } from '../files/front-matter.js';
import { RequestReview } from '../reviews/request-review.js';
import { isStricter, MoveEffect, useRules } from '../reviews/rules.js';
import { isSamePlacement } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate, useLeaveGuard } from '../shell/navigation.js';
import { isUnderRule, useHasDraft } from '../skills/drafts.js';
import { QuotaDialog } from '../skills/quota.js';
import { Dialog } from '../ui/dialog.js';
import { Form, Input } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { ErrorNotice, isRefusal, useWrite } from '../ui/queries.js';
import { UsageSummary } from '../usage/usage-summary.js';
import { ConflictDialog } from './conflict-dialog.js';
import type { Diagnostic } from './decorations.js';
import { DetailsCard, isAboutTags } from './details-card.js';
import { BLANK, contentOf, patchOf } from './draft.js';
import { FilesCard, isAboutFiles } from './files-card.js';
import { mayBreak } from './may-break.js';
import { ParametersCard, type RawSchema } from './parameters-card.js';
import { Diagnostics, PreviewCard } from './preview-card.js';
import { TemplateEditor } from './template-editor.js';
import { useDraft } from './use-draft.js';
import { useDraftFiles } from './use-draft-files.js';
import { usePreview } from './use-preview.js';
import './editor.css';

/** Stops a save until the user has agreed to what a stricter rule does to the skill. */
class StricterRule extends Error {}

/** What the user has agreed to, each after a save that stopped to ask. */
interface Consent {
  allowSecrets?: boolean;
  allowStricterRule?: boolean;
}

/** Edits `skill`, or creates a new skill if none is given. */
export function Editor({ skill, isReadOnly = false }: { skill?: Skill; isReadOnly?: boolean }) {
  const { api } = useSession();
  const [raw, setRaw] = useState<RawSchema | null>(null);
  const hasInvalidSchema = raw?.fault !== undefined;
  const { base, draft, isChanged, edit, editFiles, replace, rebase, markSaved } = useDraft(skill, hasInvalidSchema);
  const draftFiles = useDraftFiles(base, draft.files, editFiles);
  const isReading = draftFiles.adding.isPending;
  const formId = useId();
  const [note, setNote] = useState('');
  const preview = usePreview(draft, base);
  const diagnostics = preview.query.data?.diagnostics;
  const isUnsaved = isChanged || hasInvalidSchema || isReading;
  useLeaveGuard(isUnsaved);

  const rules = useRules();
  const save = useWrite(async ({ allowSecrets, allowStricterRule }: Consent): Promise<SavedSkill> => {
    if (base && !isSamePlacement(base, draft) && !allowStricterRule) {
      const { data = [] } = await rules.refetch({ throwOnError: true });
      if (isStricter(data, base, draft)) throw new StricterRule();
    }
    const { slug, scope, workspaceId, maintainer } = draft;
    const named = { ...draft, name: draft.name || slug };
    const extras = { note: note.trim() || undefined, allowSecrets };
    const contents = await draftFiles.newContents();
    const saved = await (base
      ? api.skills.update(base.id, { ...patchOf(base, named), ...extras }, { ifVersion: base.version, contents })
      : api.skills.create({ ...contentOf(named), slug, scope, workspaceId, maintainer, ...extras }, { contents }));
    markSaved(saved);
    setNote('');
    if (!base) navigate(`/skills/${saved.id}`);
    return saved;
  });
  const { error } = save;
  // A refusal was about the files that were sent. "Save with the secret" must not cover any that came later.
  const { reset, isError } = save;
  const forgetRefusal = useEffectEvent(() => isError && reset());
  useEffect(() => void forgetRefusal(), [draft.files]);
  const isSending = save.isPending && isUnsaved;
  const isConflict = isRefusal(error, 'version_conflict');
  const isOverQuota = isRefusal(error, 'quota_exceeded');
  const isMoveHeld = error instanceof StricterRule;
  const fileFaults = useMemo(() => fileFaultsOf(diagnostics ?? [], error), [diagnostics, error]);

  const details = (
    <DetailsCard draft={draft} base={base} faults={diagnostics ?? []} isReadOnly={isReadOnly} onChange={edit} />
  );

  function discard() {
    if (!confirm('Discard your unsaved changes?')) return;
    replace(base ?? BLANK);
    setRaw(null);
    draftFiles.adding.reset();
    save.reset();
  }

  return (
    <>
      {/* A new skill opens in another editor, so what is typed while its files upload would be lost. */}
      <div className="stack" inert={!base && save.isPending && draft.files.length > 0}>
        <Form id={formId} className="split" onSubmit={() => save.mutateOnce({})}>
          <div className="stack">
            {!base && details}
            <Card
              title="Template"
              actions={
                <span className="small muted">
                  <code>{'{{name}}'}</code> marks a parameter
                </span>
              }
            >
              <TemplateEditor
                text={draft.template}
                diagnostics={diagnostics}
                onChange={isReadOnly ? undefined : (template) => edit({ template })}
              />
            </Card>
            <ParametersCard draft={draft} raw={raw} isReadOnly={isReadOnly} onChange={replace} onRaw={setRaw} />
            {base && details}
          </div>
          <div className="stack">
            <PreviewCard {...preview} />
            <div className="stack tight">
              <Diagnostics diagnostics={diagnostics?.filter((it) => !isAboutFiles(it) && !isAboutTags(it)) ?? []} />
            </div>
            {base && <FrontMatterCard skill={base} />}
          </div>
        </Form>
        <FilesCard {...draftFiles} base={base} faults={fileFaults} isReadOnly={isReadOnly} />
        {!isReadOnly && (
          <div className={`card save-bar stack tight ${isUnsaved ? 'unsaved' : ''}`}>
            {!isConflict && !isOverQuota && !isMoveHeld && <ErrorNotice error={error} />}
            {skill && base && isChanged && mayBreak(base, draft) && (
              <Notice tone="warning">
                <strong>The parameters change, which may break callers</strong>{' '}
                {isUnderRule(skill) || 'live' in skill.labels ? 'once this draft is live.' : 'as soon as you save.'}
                <UsageSummary skillId={skill.id} />
              </Notice>
            )}
            {skill && !isUnsaved && save.data?.version === skill.version && <SavedDraftNotice skill={skill} />}
            <div className="row">
              <span role="status" className={isUnsaved ? 'badge warning' : 'badge'}>
                {isSending
                  ? 'Saving…'
                  : isUnsaved
                    ? 'Unsaved changes'
                    : base
                      ? `Saved as version ${base.version}`
                      : 'Not saved yet'}
              </span>
              <Input
                className="grow"
                form={formId}
                aria-label="Note"
                placeholder="Why? A note for the history"
                value={note}
                onChange={setNote}
              />
              {base && isUnsaved && (
                <button type="button" onClick={discard}>
                  Discard
                </button>
              )}
              {isRefusal(error, 'secret_in_template') && (
                <button type="button" onClick={() => save.mutateOnce({ ...save.variables, allowSecrets: true })}>
                  Save with the secret
                </button>
              )}
              <button
                className="primary"
                form={formId}
                disabled={!isChanged || hasInvalidSchema || isReading || save.isPending}
              >
                {base ? 'Save' : 'Create skill'}
              </button>
            </div>
          </div>
        )}
      </div>
      {isOverQuota && (
        <QuotaDialog
          problem={error.problem}
          onRetry={() => save.mutateOnce({ ...save.variables })}
          onClose={save.reset}
        />
      )}
      {isMoveHeld && skill && (
        <Dialog title={`Move /${skill.slug} under a stricter rule?`} onClose={save.reset}>
          <MoveEffect skill={skill} to={draft} />
          <div className="row end">
            <button onClick={save.reset}>Cancel</button>
            <button className="primary" onClick={() => save.mutateOnce({ allowStricterRule: true })}>
              Move and save
            </button>
          </div>
        </Dialog>
      )}
      {isConflict && base && (
        <ConflictDialog
          base={base}
          mine={draft}
          onClose={save.reset}
          onMerge={(theirs, merged) => {
            rebase(theirs, merged);
            save.reset();
          }}
        />
      )}
    </>
  );
}

/** Offers the next step where the user has just saved, since the top of the page may be out of sight. */
function SavedDraftNotice({ skill }: { skill: Skill }) {
  if (!useHasDraft(skill) || !isUnderRule(skill)) return null;
  const isInReview = skill.openReview?.version === skill.version;
  return (
    <Notice tone="info" action={<RequestReview skill={skill} />}>
      {isInReview ? 'Its review has been requested.' : 'Saved as a draft.'} Calls do not get it until it is approved.
    </Notice>
  );
}

/** The preview finds faults in paths and sizes. Only a save has the bytes, and so finds secrets. */
function fileFaultsOf(previewed: Diagnostic[], refusal: Error | null): Diagnostic[] {
  const errors = (refusal instanceof SkillogError && refusal.problem.errors) || [];
  const refused = errors.map((fault): Diagnostic => ({ ...fault, tone: 'danger' })).filter(isAboutFiles);
  return refused.length > 0 ? refused : previewed.filter(isAboutFiles);
}
