import { useState } from 'react';
import type { DlpAction, DlpPolicy } from '#client';
import { useSession } from '../session/session.js';
import { useLeaveGuard } from '../shell/navigation.js';
import { Checkbox, Field, Form, Input, Select, splitList } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { ErrorNotice, isRefusal, useWrite } from '../ui/queries.js';
import { CustomRules } from './custom-rules.js';
import { fieldsOf, mergePolicies, type PolicyFields } from './policy-fields.js';

const ACTIONS: DlpAction[] = ['mask', 'block', 'allow'];

const BUILT_IN_TYPES = ['EMAIL', 'PHONE', 'CARD', 'IBAN', 'GOV_ID', 'IP', 'SECRET'];
/** These types need a recognizer on the server, so they are not masked by default. */
const RECOGNIZED_TYPES = ['PERSON', 'LOCATION'];

interface Saved {
  policy: DlpPolicy;
  version: number;
}

interface Edit {
  /** The policy that the edit started from, whatever has been saved since. */
  base: Saved;
  fields: PolicyFields;
  /** The settings that both admins changed. It is set once another admin's save is merged in. */
  conflicts?: string[];
}

export function PolicyForm({ saved }: { saved: Saved }) {
  const { api, me } = useSession();
  const [edited, setEdited] = useState<Edit | null>(null);
  const { base, fields: form, conflicts } = edited ?? { base: saved, fields: fieldsOf(saved.policy) };
  const edit = (fields: Partial<PolicyFields>) => setEdited({ base, fields: { ...form, ...fields }, conflicts });
  const isUnsaved = JSON.stringify(form) !== JSON.stringify(fieldsOf(base.policy));
  useLeaveGuard(isUnsaved);

  const ownTypes = [...form.patterns, ...form.terms].map(({ type }) => type).filter(Boolean);
  const types = [...new Set([...BUILT_IN_TYPES, ...RECOGNIZED_TYPES, ...ownTypes])];
  const isOffByDefault = (type: string) => RECOGNIZED_TYPES.includes(type) && !ownTypes.includes(type);
  const actionOf = (type: string) => form.types[type] ?? (isOffByDefault(type) ? 'allow' : 'mask');
  // A default `allow` is not saved, since it would disable a later term list of the same name.
  const namedTypes = types.filter((type) => !isOffByDefault(type) || actionOf(type) !== 'allow');
  const wanted = (): DlpPolicy => ({
    enabled: form.enabled,
    types: Object.fromEntries(namedTypes.map((type) => [type, actionOf(type)])),
    regions: splitList(form.regions),
    restoreInUrls: splitList(form.restoreInUrls),
    patterns: form.patterns.map(({ type, text }) => ({ type, pattern: text })),
    terms: form.terms.map(({ type, text }) => ({ type, terms: text.split('\n').filter((term) => term.trim() !== '') })),
  });
  /** Resolves to null when saved, or to the merged edit if another admin saved first. */
  const save = useWrite(async (): Promise<Edit | null> => {
    try {
      await api.dlp.setPolicy(wanted(), { ifVersion: base.version });
      return null;
    } catch (error) {
      if (!isRefusal(error, 'version_conflict')) throw error;
      const theirs = await api.dlp.versionedPolicy();
      return { base: theirs, ...mergePolicies(fieldsOf(base.policy), form, fieldsOf(theirs.policy)) };
    }
  });

  return (
    <Form onSubmit={() => save.mutate(undefined, { onSuccess: setEdited })}>
      <fieldset disabled={me.readOnly || save.isPending}>
        <Card
          title="Policy"
          actions={
            <Checkbox
              role="switch"
              label="Masking is on"
              checked={form.enabled}
              onChange={(enabled) => edit({ enabled })}
            />
          }
        >
          <div className="padded stack">
            <p className="muted">
              A masked value reaches the LLM as a stand-in. A blocked one has the message refused. PERSON and LOCATION
              need a server with a recognizer: without one, they make every call fail.
            </p>
            <div className="columns narrow">
              {types.map((type) => (
                <Field key={type} label={type}>
                  <Select
                    value={actionOf(type)}
                    options={ACTIONS}
                    onChange={(action) => edit({ types: { ...form.types, [type]: action } })}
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
              onChange={(patterns) => edit({ patterns })}
            />
            <CustomRules
              noun="term list"
              hint="One term on each line."
              example={{ type: 'PROJECT', text: 'Bluebird' }}
              isMultiline
              rules={form.terms}
              onChange={(terms) => edit({ terms })}
            />
            <ErrorNotice error={save.error} />
            {conflicts && (
              <Notice tone="warning">
                Nothing was saved, because another admin changed the policy meanwhile. The form now has their changes
                and yours: check it, and save again.
                {conflicts.length > 0 && ` You both changed ${conflicts.join(', ')}, and it shows your choice.`}
              </Notice>
            )}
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
    </Form>
  );
}
