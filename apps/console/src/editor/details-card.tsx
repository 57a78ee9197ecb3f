import type { Skill } from '#client';
import { canMove, type Placement, writablePlacements } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { Field, Input, Select } from '../ui/form.js';
import type { Draft } from './draft.js';

const idOf = ({ scope, workspaceId }: Placement) => (workspaceId === null ? scope : `workspace:${workspaceId}`);

function titleOf({ scope, workspaceId }: Placement): string {
  if (workspaceId !== null) return `Workspace: ${workspaceId}`;
  return scope === 'global' ? 'Global: the whole org' : 'Personal: its author only';
}

interface Props {
  draft: Draft;
  /** The saved skill, unless the draft is a new one. */
  base: Skill | undefined;
  isReadOnly: boolean;
  onChange: (fields: Partial<Draft>) => void;
}

export function DetailsCard({ draft, base, isReadOnly, onChange }: Props) {
  const { me } = useSession();
  const isMovable = !base || (!isReadOnly && canMove(me, base));
  const placements = isMovable ? writablePlacements(me) : [draft];
  return (
    <fieldset className="card padded stack" disabled={isReadOnly}>
      <div className="columns">
        {!base && (
          <Field label="Slug" hint="It cannot be changed later.">
            <Input
              className="mono"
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
          <Input placeholder={draft.slug} value={draft.name} onChange={(name) => onChange({ name })} />
        </Field>
        <Field
          label="Scope"
          hint={isMovable || isReadOnly ? undefined : 'Its creator, an owner or an admin can move it.'}
        >
          <Select
            disabled={!isMovable}
            value={idOf(draft)}
            options={placements.map((it) => [idOf(it), titleOf(it)] as const)}
            onChange={(id) => onChange({ ...placements.find((it) => idOf(it) === id) })}
          />
        </Field>
      </div>
      <Field label="Description">
        <textarea
          rows={2}
          placeholder="What it does, as shown in the palette"
          value={draft.description}
          onChange={(event) => onChange({ description: event.target.value })}
        />
      </Field>
    </fieldset>
  );
}
