import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { awaitsFirstApproval } from '../skills/drafts.js';
import { Card, Notice } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { CodeBlock, CopyButton } from '../ui/text.js';

interface Props {
  skill: Skill;
  isDeleted: boolean;
  workspace: string;
  /** It is empty for the version that a bare `/slug` calls. */
  label: string;
  version: number;
}

/** An install gets what its user would call, so the palette says whether that is this skill. */
export function InstallCard({ skill, isDeleted, workspace, label, version }: Props) {
  const { api, me } = useSession();
  const { id, slug, enabled, ownerId } = skill;
  const { data, error } = useQuery({
    queryKey: ['installed', workspace, slug],
    queryFn: () => api.calls.palette(workspace, { q: slug, pageSize: 1 }).page(),
    gcTime: 0,
  });
  const called = data?.items.find((item) => item.slug === slug);
  const command = `skillog install ${slug}${label && `@${label}`} --workspace ${workspace}`;

  function whyNot(): string {
    if (isDeleted) return 'This skill is deleted';
    if (!enabled) return 'This skill is disabled';
    if (awaitsFirstApproval(skill)) return 'This skill is not approved yet';
    if (ownerId !== null && ownerId !== me.userId) return `This skill is personal to ${ownerId}`;
    return called ? 'This skill is shadowed' : `This skill cannot be called in ${workspace}`;
  }
  return (
    <Card title="Install" actions={<CopyButton text={command} label="Copy the install command" />}>
      <div className="padded stack tight">
        <CodeBlock text={command} />
        <ErrorNotice error={error} />
        {data && called?.id !== id ? (
          <Notice tone="warning">
            {whyNot()}, so with your key the command installs{' '}
            {called ? `the ${called.scope} /${slug} instead` : 'nothing'}.
          </Notice>
        ) : (
          <p className="small muted">
            It writes version {version} and its files where coding agents look for skills. First set{' '}
            <code>SKILLOG_URL</code> to <code>{location.origin}</code> and <code>SKILLOG_KEY</code> to your key.
          </p>
        )}
      </div>
    </Card>
  );
}
