import type { ReviewRule } from '#client';
import { useRules } from '../reviews/rules.js';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ScopeBadge } from '../skills/badges.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Select } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { pluralize } from '../ui/text.js';

const titleOf = (approvals: number) => (approvals === 0 ? 'No review' : pluralize(approvals, 'approval'));
const CHOICES = [0, 1, 2, 3, 4, 5].map((approvals) => [String(approvals), titleOf(approvals)] as const);

export function ReviewRules() {
  const { me } = useSession();
  return (
    <Card title="Review rules">
      <p className="toolbar muted">
        Under a rule, nobody can call, install or follow a change until others have approved it. A global skill that a
        workspace maintains is under the stricter of their two rules.
      </p>
      <QueryResult query={useRules()}>
        {(rules) => (
          <ul className="rows" aria-label="Review rules">
            {rules.map((rule) => (
              <li key={rule.workspaceId ?? ''}>
                <div className="grow row spread">
                  <ScopeBadge skill={rule} />
                  <span className={rule.approvals === 0 ? 'muted' : ''}>{titleOf(rule.approvals)}</span>
                </div>
                {canAdminister(me) && <ChangeRule {...rule} />}
              </li>
            ))}
          </ul>
        )}
      </QueryResult>
    </Card>
  );
}

function ChangeRule({ workspaceId, approvals: saved }: ReviewRule) {
  const { reviewRules } = useSession().api;
  const place = workspaceId === null ? 'global skills' : `the workspace ${workspaceId}`;

  /** A rule has no version for the server to compare, so it is read again just before. */
  async function save({ approvals, before }: { approvals: number; before: number }) {
    const now = (await reviewRules.list().all()).find((rule) => rule.workspaceId === workspaceId)?.approvals ?? before;
    if (now !== before) {
      throw new Error(`Someone has set this rule to “${titleOf(now)}” since the page was loaded. Nothing was changed.`);
    }
    await (workspaceId === null
      ? reviewRules.setGlobal({ approvals })
      : reviewRules.setWorkspace(workspaceId, { approvals }));
  }

  return (
    <ActionDialog
      title={`The rule for ${place}`}
      submitLabel="Save rule"
      initial={{ approvals: saved, before: saved }}
      write={save}
      trigger={(open) => (
        <button aria-label={`Change the rule for ${place}`} onClick={open}>
          Change
        </button>
      )}
    >
      {({ approvals }, change) => (
        <>
          <Field label="A change needs">
            <Select value={String(approvals)} options={CHOICES} onChange={(n) => change({ approvals: Number(n) })} />
          </Field>
          <p>
            {approvals === 0
              ? 'Editors publish alone. A skill with the label live keeps it. Any other serves its latest version, even one that was never approved.'
              : 'What is served or labelled now counts as approved; a disabled skill is not served. Each later change is a draft, for admins too, until it is approved by editors who neither wrote it nor asked for its review.'}
          </p>
        </>
      )}
    </ActionDialog>
  );
}
