import { useState } from 'react';
import type { Skill } from '#client';
import { approvalsAt, useRules } from '../reviews/rules.js';
import { destinationsOf, type Placement, writablePlacements } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { Field, Input, Select } from '../ui/form.js';
import { Notice } from '../ui/layout.js';
import { pluralize } from '../ui/text.js';
import type { Diagnostic } from './decorations.js';
import type { Draft } from './draft.js';
import { GrowingText } from './growing-text.js';
import { placementTitle } from './placement.js';

const idOf = ({ scope, workspaceId, maintainer }: Placement) =>
  [scope, workspaceId ?? maintainer ?? []].flat().join(':');

interface Props {
  draft: Draft;
  /** The saved skill, unless the draft is a new one. */
  base: Skill | undefined;
  /** Whether the slug is asked for. It is `fixed` from the moment that the new skill is sent. */
  slug: 'open' | 'fixed' | 'hidden';
  /** The server's faults in the draft. Those about tags are shown here. */
  faults: Diagnostic[];
  isReadOnly: boolean;
  onChange: (fields: Partial<Draft>) => void;
}

export function DetailsCard({ draft, base, slug, faults, isReadOnly, onChange }: Props) {
  const { me } = useSession();
  const placements = base ? destinationsOf(me, base) : writablePlacements(me);
  const isMovable = !base || placements.length > 1;
  const approvals = approvalsAt(useRules().data ?? [], draft);
  const hints = [
    !isMovable && !isReadOnly && 'Its creator, an owner or an admin can move it.',
    approvals > 0 && `Content here needs ${pluralize(approvals, 'approval')} before it is served.`,
  ];
  return (
    <fieldset className="card padded stack" disabled={isReadOnly}>
      <div className="columns">
        {slug !== 'hidden' && (
          <Field label="Slug" hint="It cannot be changed later.">
            <Input
              className="mono"
              data-path="slug"
              readOnly={slug === 'fixed'}
              required
              autoFocus
              maxLength={64}
              pattern="[a-z0-9]+(-[a-z0-9]+)*"
              title="Lower-case letters and digits, joined by single hyphens"
              placeholder="translate"
              value={draft.slug}
              onChange={(slug) => onChange({ slug: slug.toLowerCase().replace(/^\//, '').replaceAll(' ', '-') })}
            />
          </Field>
        )}
        <Field label="Name">
          <Input data-path="name" placeholder={draft.slug} value={draft.name} onChange={(name) => onChange({ name })} />
        </Field>
        <Field label="Scope" hint={hints.filter(Boolean).join(' ')}>
          <Select
            disabled={!isMovable}
            value={idOf(draft)}
            options={placements.map((it) => [idOf(it), placementTitle(it)] as const)}
            onChange={(id) => onChange({ maintainer: undefined, ...placements.find((it) => idOf(it) === id) })}
          />
        </Field>
      </div>
      <Field label="Description">
        <GrowingText
          data-path="description"
          invitesLines
          rows={2}
          placeholder="What it does, as shown in the palette"
          value={draft.description}
          onChange={(description) => onChange({ description })}
        />
      </Field>
      <TagsField tags={draft.tags} faults={faults} onChange={(tags) => onChange({ tags })} />
    </fieldset>
  );
}

export const isAboutTags = ({ path }: Diagnostic): boolean => /^tags(\[|$)/.test(path ?? '');

/** Reads tags as people type them: `#Review, docs` gives `review` and `docs`. */
const tagsIn = (text: string) => [...new Set(text.toLowerCase().match(/[^\s,，、#][^\s,，、]*/g))];

function TagsField({
  tags,
  faults,
  onChange,
}: {
  tags: string[];
  faults: Diagnostic[];
  onChange: (tags: string[]) => void;
}) {
  const [typed, setTyped] = useState('');
  return (
    <div className="stack tight">
      <Field label="Tags" hint="Separated by commas or spaces. They help people find the skill.">
        <Input
          data-path="tags"
          // The typed text stays as it is, with its last comma, until the tags change in another way.
          value={tagsIn(typed).join() === tags.join() ? typed : tags.join(', ')}
          onChange={(text) => {
            setTyped(text);
            onChange(tagsIn(text));
          }}
        />
      </Field>
      {faults.filter(isAboutTags).map(({ path, message }, index) => (
        <Notice key={index} tone="danger">
          <strong>{tags.find((_, at) => path === `tags[${at}]`) ?? 'Tags'}:</strong> {message}
        </Notice>
      ))}
    </div>
  );
}
