import { useState } from 'react';
import type { DlpAction, DlpPolicy } from '#client';
import { ClashPicker } from '../merge/clash-picker.js';
import { isSame } from '../merge/merge.js';
import { useSession } from '../session/session.js';
import { useLeaveGuard } from '../shell/navigation.js';
import { Dialog } from '../ui/dialog.js';
import { Checkbox, Field, Form, Input, Select } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { ErrorNotice, isRefusal, useWrite } from '../ui/queries.js';
import { CustomRules } from './custom-rules.js';
import { mergePolicies } from './merge-policies.js';
import {
  actionOf,
  fieldsOf,
  type PolicyFields,
  policyOf,
  type Rule,
  typeOf,
  typesOf,
  withAction,
} from './policy-fields.js';

const ACTIONS: DlpAction[] = ['mask', 'block', 'allow'];

interface Saved {
  policy: DlpPolicy;
  version: number;
}

interface Edit {
  /** The policy that the edit started from, whatever has been saved since. */
  base: Saved;
  fields: PolicyFields;
}

export function PolicyForm({ saved }: { saved: Saved }) {
  const { api, me } = useSession();
  const [edited, setEdited] = useState<Edit | null>(null);
  const [isAskingToStop, setAskingToStop] = useState(false);
  const { base, fields: form } = edited ?? { base: saved, fields: fieldsOf(saved.policy) };
  const edit = (fields: Partial<PolicyFields>) => setEdited({ base, fields: { ...form, ...fields } });
  const isUnsaved = !isSame(policyOf(form), policyOf(fieldsOf(base.policy)));
  useLeaveGuard(isUnsaved);
  if (edited && !isUnsaved && saved.version > base.version) setEdited(null);

  /** Resolves to null when saved, or to the policy that another admin saved first. */
  const save = useWrite(async (): Promise<Saved | null> => {
    try {
      await api.dlp.setPolicy(policyOf(form), { ifVersion: base.version });
      return null;
    } catch (error) {
      if (!isRefusal(error, 'version_conflict')) throw error;
      return api.dlp.versionedPolicy();
    }
  });
  const theirs = save.data;
  function submit() {
    setAskingToStop(false);
    save.mutate(undefined, { onSuccess: (conflict) => conflict ?? setEdited(null) });
  }
  const actionOfRule = (rule: Rule) => (typeOf(rule) === '' ? undefined : actionOf(form, typeOf(rule)));

  return (
    <Form onSubmit={() => (base.policy.enabled && !form.enabled ? setAskingToStop(true) : submit())}>
      <fieldset disabled={me.readOnly || save.isPending}>
        <Card
          title="Policy"
          actions={
            <Checkbox
              role="switch"
              label={`Masking ${form.enabled === saved.policy.enabled ? 'is' : 'will be'} ${form.enabled ? 'on' : 'off'}`}
              checked={form.enabled}
              onChange={(enabled) => edit({ enabled })}
            />
          }
        >
          <div className="padded stack">
            {!form.enabled && <Notice tone="warning">While masking is off, none of the settings below apply.</Notice>}
            <p className="muted">
              A masked value reaches the LLM as a stand-in. A blocked one has the message refused. PERSON and LOCATION
              need a server with a recognizer: without one, they make every call fail.
            </p>
            <div className="columns narrow">
              {typesOf(form).map((type) => (
                <Field key={type} label={type}>
                  <Select
                    value={actionOf(form, type)}
                    options={ACTIONS}
                    onChange={(action) => edit(withAction(form, type, action))}
                  />
                </Field>
              ))}
            </div>
            <Field
              label="Phone regions"
              hint="Countries whose numbers are recognised without a prefix, such as US, DE."
            >
              <Input value={form.regions} onChange={(regions) => edit({ regions })} />
            </Field>
            <Field
              label="Restore inside URLs"
              hint="Types whose originals a reply may put into a link, such as EMAIL. The link's host then learns them."
            >
              <Input value={form.restoreInUrls} onChange={(restoreInUrls) => edit({ restoreInUrls })} />
            </Field>
            <CustomRules
              noun="pattern"
              hint="JavaScript regular expressions, with no look-around or back-reference."
              example={{ type: 'EMPLOYEE_ID', text: 'E-\\d{6}' }}
              rules={form.patterns}
              actionOf={actionOfRule}
              onChange={(patterns) => edit({ patterns })}
            />
            <CustomRules
              noun="term list"
              hint="One term on each line."
              example={{ type: 'PROJECT', text: 'Bluebird' }}
              isMultiline
              rules={form.terms}
              actionOf={actionOfRule}
              onChange={(terms) => edit({ terms })}
            />
            <ErrorNotice error={save.error} />
            {!me.readOnly && (
              <div className="row end">
                <span role="status" className={isUnsaved ? 'badge warning' : 'badge'}>
                  {isUnsaved ? 'Unsaved changes' : 'Saved'}
                </span>
                <button className="primary" disabled={!isUnsaved}>
                  Save policy
                </button>
              </div>
            )}
          </div>
        </Card>
      </fieldset>
      {isAskingToStop && <StopMaskingDialog onConfirm={submit} onClose={() => setAskingToStop(false)} />}
      {theirs && (
        <Dialog title="Another admin changed the policy" onClose={save.reset}>
          <p>Nothing was saved. Combine their changes with yours, check the result, and save again.</p>
          <ClashPicker
            run={(merge) =>
              mergePolicies(merge, { base: fieldsOf(base.policy), mine: form, theirs: fieldsOf(theirs.policy) })
            }
            onCombine={(fields) => {
              setEdited({ base: theirs, fields });
              save.reset();
            }}
            onClose={save.reset}
          />
        </Dialog>
      )}
    </Form>
  );
}

function StopMaskingDialog({ onConfirm, onClose }: { onConfirm: () => void; onClose: () => void }) {
  return (
    <Dialog title="Switch masking off?" onClose={onClose}>
      <p>
        From the next call on, whatever anyone in the org sends reaches the LLM as it was typed, with its addresses,
        card numbers and secrets. Nothing is blocked.
      </p>
      <div className="row end">
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        <button type="button" className="destructive" onClick={onConfirm}>
          Switch masking off
        </button>
      </div>
    </Dialog>
  );
}
