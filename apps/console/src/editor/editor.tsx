import { useEffect, useMemo, useRef, useState } from 'react';
import { isUnderRule, type Skill } from '#client';
import { showFile } from '../files/file-browser.js';
import { FrontMatterCard } from '../files/front-matter.js';
import { RequestReview } from '../reviews/request-review.js';
import { isSamePlacement, writablePlacements } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate, useLeaveGuard } from '../shell/navigation.js';
import { useHasDraft } from '../skills/drafts.js';
import { Input } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { isRefusal } from '../ui/queries.js';
import { UsageSummary } from '../usage/usage-summary.js';
import type { Diagnostic } from './decorations.js';
import { DetailsCard, isAboutTags } from './details-card.js';
import { BLANK, placementOf } from './draft.js';
import { FaultList, goToField } from './fault-list.js';
import { fieldOf, FilesCard, isAboutFiles } from './files-card.js';
import { mayBreak } from './may-break.js';
import { ParametersCard, type RawSchema } from './parameters-card.js';
import { PreviewCard } from './preview-card.js';
import { SaveObstacle } from './save-obstacle.js';
import { type Sketch, sketchOf, withFields, withTemplate } from './sketch.js';
import { type TemplateControls, TemplateEditor } from './template-editor.js';
import { useDraft } from './use-draft.js';
import { useDraftFiles } from './use-draft-files.js';
import { usePreview } from './use-preview.js';
import { useSave } from './use-save.js';
import './editor.css';

/** Edits `skill`, or creates a new skill if none is given. */
export function Editor({ skill, isReadOnly: isForReading = false }: { skill?: Skill; isReadOnly?: boolean }) {
  const { me } = useSession();
  const [raw, setRaw] = useState<RawSchema | null>(null);
  const [note, setNote] = useState('');
  const hasInvalidSchema = raw?.fault !== undefined;
  const { base, sketch, draft, isChanged, change, edit, rebase, markSaved } = useDraft(skill, hasInvalidSchema);
  const draftFiles = useDraftFiles(base, draft.files, (editFiles) =>
    change((before) => withFields(before, { files: editFiles(before.entered.files) })),
  );
  const isReading = draftFiles.adding.isPending;
  const isUnsaved = isChanged || hasInvalidSchema || isReading;
  // A draft stays open if the skill is deleted or handed over meanwhile, so that it can still be rescued.
  const isReadOnly = isForReading && !isUnsaved;
  useLeaveGuard(isUnsaved);

  const save = useSave({
    base,
    draft,
    note,
    newContents: draftFiles.newContents,
    onSaved(saved) {
      markSaved(saved);
      setNote((now) => (now === note ? '' : now));
    },
  });
  // A new skill opens in another editor, so this one stays until what was typed during the request is saved too.
  const created = base?.id === skill?.id ? undefined : base;
  useEffect(() => {
    if (created && !isUnsaved) navigate(`/skills/${created.id}`);
  }, [created, isUnsaved]);

  const preview = usePreview(draft, base);
  const previewed = preview.query.data?.diagnostics;
  const diagnostics = useMemo(() => withoutRepeats([...save.faults, ...(previewed ?? [])]), [save.faults, previewed]);
  const fileFaults = useMemo(() => diagnostics.filter(isAboutFiles), [diagnostics]);
  const listed = diagnostics.filter((it) => !isAboutFiles(it) && !isAboutTags(it));

  const root = useRef<HTMLDivElement>(null);
  const form = useRef<HTMLFormElement>(null);
  const template = useRef<TemplateControls>(null);
  function goTo({ path = '', line = 1 }: Diagnostic) {
    const file = draft.files.find((it) => fieldOf(it.path) === path);
    if (file) showFile(file.path);
    if (path === 'template') template.current?.goToLine(line);
    else goToField(root.current, path);
  }

  function restart(from: Skill | undefined, edited: Sketch) {
    rebase(from, edited);
    setRaw(null);
    save.reset();
  }
  function discard() {
    if (!confirm('Discard your unsaved changes?')) return;
    restart(base, sketchOf(base ?? BLANK));
    draftFiles.adding.reset();
  }
  function detach() {
    const isWritable = writablePlacements(me).some((it) => isSamePlacement(it, draft));
    restart(undefined, withFields(sketch, placementOf(isWritable ? draft : BLANK)));
  }

  const isNew = !base || base.id !== skill?.id;
  const details = (
    <DetailsCard
      draft={draft}
      base={base}
      slug={!isNew ? 'hidden' : base || save.isPending ? 'fixed' : 'open'}
      faults={diagnostics}
      isReadOnly={isReadOnly}
      onChange={edit}
    />
  );
  const status = isUnsaved ? 'Unsaved changes' : base ? `Saved as version ${base.version}` : 'Not saved yet';
  return (
    <div ref={root} className="stack">
      {/* Only the button saves, since Enter in a field is often pressed by habit. The form checks the slug. */}
      <form ref={form} className="split" onSubmit={(event) => event.preventDefault()}>
        <div className="stack">
          {isNew && details}
          <Card
            title="Template"
            actions={
              <span className="small muted">
                <code>{'{{name}}'}</code> marks a parameter
              </span>
            }
          >
            <TemplateEditor
              ref={template}
              text={draft.template}
              diagnostics={diagnostics}
              onChange={isReadOnly ? undefined : (text) => change((before) => withTemplate(before, text))}
            />
          </Card>
          <ParametersCard
            {...{ sketch, draft, raw, isReadOnly }}
            onChange={change}
            onRaw={setRaw}
            onKeepAsText={(name) => template.current?.keepAsText(name)}
          />
          {!isNew && details}
        </div>
        <div className="stack">
          <FaultList tone="danger" diagnostics={listed} onPick={goTo} />
          <PreviewCard {...preview} />
          <FaultList tone="warning" diagnostics={listed} onPick={goTo} />
          {base && <FrontMatterCard skill={base} />}
        </div>
      </form>
      <div data-path="files">
        <FilesCard {...draftFiles} base={base} faults={fileFaults} isReadOnly={isReadOnly} />
      </div>
      {!isReadOnly && (
        <div className={`card save-bar stack tight ${isUnsaved ? 'unsaved' : ''}`}>
          <SaveObstacle
            {...{ save, base, draft }}
            errors={diagnostics.filter(({ tone }) => tone === 'danger')}
            onGoTo={goTo}
            onMerge={restart}
            onDetach={detach}
          />
          {created && isUnsaved && (
            <Notice tone="info">/{created.slug} was created. What you have typed since is not saved yet.</Notice>
          )}
          {skill && base && !isNew && isChanged && !save.error && mayBreak(base, draft) && (
            <Notice tone="warning">
              <strong>The parameters change, which may break callers</strong>{' '}
              {isUnderRule(skill) || 'live' in skill.labels ? 'once this draft is live.' : 'as soon as you save.'}
              <UsageSummary skillId={skill.id} />
            </Notice>
          )}
          {skill && !isUnsaved && save.saved?.version === skill.version && <SavedDraftNotice skill={skill} />}
          <div className="row">
            <span role="status" className={isUnsaved ? 'badge warning' : 'badge'}>
              {save.isPending && isUnsaved ? 'Saving…' : status}
            </span>
            <Input
              className="grow"
              data-path="note"
              aria-label="Note"
              placeholder="Why? A note for the history"
              // A new skill opens in another editor, which would not have a note that is typed meanwhile.
              readOnly={!base && save.isPending}
              value={note}
              onChange={setNote}
            />
            {base && isUnsaved && (
              <button disabled={save.isPending} onClick={discard}>
                Discard
              </button>
            )}
            {isRefusal(save.error, 'secret_in_template') && save.isSameDraft && save.faults.length > 0 && (
              <button onClick={() => save.retry({ allowSecrets: true })}>Save with the secret</button>
            )}
            <button
              className="primary"
              disabled={!isChanged || hasInvalidSchema || isReading || save.isPending}
              onClick={() => form.current?.reportValidity() && save.start()}
            >
              {base ? 'Save' : 'Create skill'}
            </button>
          </div>
        </div>
      )}
    </div>
  );
}

/** A save and the preview report many of the same faults. */
const withoutRepeats = (diagnostics: Diagnostic[]) => [
  ...new Map(diagnostics.map((it) => [JSON.stringify([it.path, it.line, it.message]), it])).values(),
];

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
