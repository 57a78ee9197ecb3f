import { Link } from 'wouter';
import type { Skill } from '#client';
import { canAdminister, canDelete } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { ScopeBadge, Shadows, TagLinks, useSameSlugSkills } from '../skills/badges.js';
import { AddButton, EnableSwitch } from '../skills/controls.js';
import { ActionDialog } from '../ui/dialog.js';
import { Icon, IconButton } from '../ui/icon.js';
import { PageHeader } from '../ui/layout.js';

export function SkillHeader({ skill, isDeleted }: { skill: Skill; isDeleted: boolean }) {
  const { api, me } = useSession();
  const { id, slug, name, origin, source, workspaceId, sharedBefore } = skill;
  const sameSlug = useSameSlugSkills(isDeleted ? [] : [skill]);
  const playgroundQuery = new URLSearchParams({ skill: slug, ...(workspaceId !== null && { workspace: workspaceId }) });
  async function remove() {
    await api.skills.delete(id);
    navigate('/skills');
  }
  const lead = (
    <div className="row">
      {name !== slug && <span>{name}</span>}
      <ScopeBadge skill={skill} />
      <span className="badge">
        <span className="clipped">{source ? `${origin} · ${source.url}` : origin}</span>
      </span>
      {isDeleted && <span className="badge danger">deleted</span>}
      <TagLinks tags={skill.tags} />
      <Shadows skill={skill} sameSlug={sameSlug} />
    </div>
  );
  if (isDeleted) {
    return (
      <PageHeader title={`/${slug}`} lead={lead}>
        {!me.readOnly && <AddButton add={() => api.skills.restore(id)}>Restore</AddButton>}
      </PageHeader>
    );
  }
  return (
    <PageHeader title={`/${slug}`} lead={lead}>
      <EnableSwitch skill={skill} showsState />
      {origin !== 'builtin' && (
        <Link className="button" to={`/playground?${playgroundQuery.toString()}`}>
          <Icon name="play" />
          Try it
        </Link>
      )}
      {origin === 'marketplace' && !me.readOnly && (
        <AddButton className="primary" add={() => api.skills.fork(id)}>
          Fork to edit
        </AddButton>
      )}
      {sharedBefore && canAdminister(me) && (
        <ActionDialog
          title={`Share /${slug} again?`}
          submitLabel="Move back"
          write={() => api.skills.update(id, sharedBefore, { ifVersion: skill.version })}
          trigger={(open) => <button onClick={open}>Move back</button>}
        >
          <p>
            It returns to{' '}
            {sharedBefore.workspaceId === null ? 'the whole org' : `the workspace ${sharedBefore.workspaceId}`}, with
            the text that it has now.
          </p>
        </ActionDialog>
      )}
      {canDelete(me, skill) && (
        <ActionDialog
          title={`Delete /${slug}?`}
          submitLabel="Delete"
          isDestructive
          write={remove}
          trigger={(open) => <IconButton icon="trash" label="Delete skill" onClick={open} />}
        >
          <p>Calls to it stop at once. Its history stays, and it can be restored from the list of deleted skills.</p>
        </ActionDialog>
      )}
    </PageHeader>
  );
}
