import { useState } from 'react';
import type { SavedSkill, Skill } from '#client';
import { useSession } from '../session/session.js';
import { navigate, useLeaveGuard } from '../shell/navigation.js';
import { QuotaDialog } from '../skills/quota.js';
import { Form, Input } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { ErrorNotice, isRefusal, useWrite } from '../ui/queries.js';
import { ConflictDialog } from './conflict-dialog.js';
import { DetailsCard } from './details-card.js';
import { BLANK, contentOf, patchOf } from './draft.js';
import { ParametersCard, type RawSchema } from './parameters-card.js';
import { Diagnostics, PreviewCard } from './preview-card.js';
import { TemplateEditor } from './template-editor.js';
import { useDraft } from './use-draft.js';
import { usePreview } from './use-preview.js';
import './editor.css';

/** Edits `skill`, or creates a new skill if none is given. */
export function Editor({ skill, isReadOnly = false }: { skill?: Skill; isReadOnly?: boolean }) {
  const { api } = useSession();
  const [raw, setRaw] = useState<RawSchema | null>(null);
  const hasInvalidSchema = raw?.fault !== undefined;
  const { base, draft, isChanged, edit, replace, rebase, markSaved } = useDraft(skill, hasInvalidSchema);
  const [note, setNote] = useState('');
  const preview = usePreview(draft);
  const diagnostics = preview.query.data?.diagnostics;
  const isUnsaved = isChanged || hasInvalidSchema;
  useLeaveGuard(isUnsaved);

  const save = useWrite(async (allowSecrets: boolean): Promise<SavedSkill> => {
    const { slug, scope, workspaceId } = draft;
    const named = { ...draft, name: draft.name || slug };
    const extras = { note: note.trim() || undefined, allowSecrets };
    const saved = await (base
      ? api.skills.update(base.id, { ...patchOf(base, named), ...extras }, { ifVersion: base.version })
      : api.skills.create({ ...contentOf(named), slug, scope, workspaceId, ...extras }));
    markSaved(saved);
    setNote('');
    if (!base) navigate(`/skills/${saved.id}`);
    return saved;
  });
  const { error } = save;
  const isConflict = isRefusal(error, 'version_conflict');
  const isOverQuota = isRefusal(error, 'quota_exceeded');

  const details = <DetailsCard draft={draft} base={base} isReadOnly={isReadOnly} onChange={edit} />;

  function discard() {
    if (!confirm('Discard your unsaved changes?')) return;
    replace(base ?? BLANK);
    setRaw(null);
    save.reset();
  }

  return (
    <>
      <Form className="stack" onSubmit={() => save.mutate(false)}>
        <div className="split">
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
              <Diagnostics diagnostics={diagnostics ?? []} />
            </div>
          </div>
        </div>
        {!isReadOnly && (
          <div className={`card save-bar stack tight ${isUnsaved ? 'unsaved' : ''}`}>
            {!isConflict && !isOverQuota && <ErrorNotice error={error} />}
            <div className="row">
              <span role="status" className={isUnsaved ? 'badge warning' : 'badge'}>
                {isUnsaved ? 'Unsaved changes' : base ? `Saved as version ${base.version}` : 'Not saved yet'}
              </span>
              <Input
                className="grow"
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
                <button type="button" onClick={() => save.mutate(true)}>
                  Save with the secret
                </button>
              )}
              <button className="primary" disabled={!isChanged || hasInvalidSchema || save.isPending}>
                {base ? 'Save' : 'Create skill'}
              </button>
            </div>
          </div>
        )}
      </Form>
      {isOverQuota && (
        <QuotaDialog
          problem={error.problem}
          onRetry={() => save.mutate(save.variables ?? false)}
          onClose={save.reset}
        />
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
