import type { Skill } from '#client';
import { MoveEffect } from '../reviews/rules.js';
import { canAdminister, canDelete, canEdit, canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { ScopeBadge, Shadows, TagLinks, useSameSlugSkills } from '../skills/badges.js';
import { AddButton, EnableSwitch } from '../skills/controls.js';
import { IconButton } from '../ui/icon.js';
import { PageHeader } from '../ui/layout.js';
import { UsageSummary } from '../usage/usage-summary.js';
import { Deprecate } from './deprecation.js';
import { HandOver } from './hand-over.js';
import { RestoreButton } from './restore.js';
import { SkillDialog } from './skill-dialog.js';
import { TryIt, WhyNotTry } from './try-it.js';

export function SkillHeader({ skill, isDeleted }: { skill: Skill; isDeleted: boolean }) {
  const { api, me } = useSession();
  const { id, slug, name, origin, source, sharedBefore } = skill;
  const sameSlug = useSameSlugSkills(isDeleted ? [] : [skill]);
  const hasTryIt = origin !== 'builtin' && !isDeleted;
  async function remove() {
    // Whoever cannot edit a skill under a rule is shown its live version, which may not be the latest.
    const seesLatest = canEdit(me, skill) || canAdminister(me);
    await api.skills.delete(id, seesLatest ? { ifVersion: skill.version } : {});
    navigate('/skills');
  }
  const lead = (
    <div className="stack tight">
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
      {hasTryIt && <WhyNotTry skill={skill} />}
    </div>
  );
  if (isDeleted) {
    return (
      <PageHeader title={`/${slug}`} lead={lead}>
        <RestoreButton skill={skill} />
      </PageHeader>
    );
  }
  return (
    <PageHeader title={`/${slug}`} lead={lead}>
      <EnableSwitch skill={skill} showsState />
      {hasTryIt && <TryIt skill={skill} />}
      {origin === 'marketplace' && canWrite(me) && (
        <AddButton
          className="primary"
          wanted={{ slug, scope: 'personal', workspaceId: null, ownerId: me.userId }}
          copyHint="The copy has the text and files that callers get, and no later changes."
          add={(slug) => api.skills.fork(id, { slug })}
        >
          Fork to edit
        </AddButton>
      )}
      {canEdit(me, skill) && <Deprecate skill={skill} />}
      {skill.scope === 'global' && origin === 'custom' && canAdminister(me) && <HandOver skill={skill} />}
      {sharedBefore && canAdminister(me) && (
        <SkillDialog
          skill={skill}
          title={`Share /${slug} again?`}
          submitLabel="Move back"
          write={(_, unchanged) => api.skills.update(id, sharedBefore, unchanged)}
          trigger={(open) => <button onClick={open}>Move back</button>}
        >
          <p>
            It returns to{' '}
            {sharedBefore.workspaceId === null ? 'the whole org' : `the workspace ${sharedBefore.workspaceId}`}, with
            the text that it has now.
          </p>
          <MoveEffect skill={skill} to={sharedBefore} />
        </SkillDialog>
      )}
      {canDelete(me, skill) && (
        <SkillDialog
          skill={skill}
          title={`Delete /${slug}?`}
          submitLabel="Delete"
          isDestructive
          write={remove}
          trigger={(open) => <IconButton icon="trash" label="Delete skill" onClick={open} />}
        >
          <p>Calls to it stop at once. Its history stays, and it can be restored from the list of deleted skills.</p>
          <UsageSummary skillId={id} />
        </SkillDialog>
      )}
    </PageHeader>
  );
}
