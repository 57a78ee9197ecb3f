import { useQuery } from '@tanstack/react-query';
import { fetchLoginProviders } from '#client';
import { Card, Notice } from '../ui/layout.js';
import { CodeBlock, CopyButton } from '../ui/text.js';
import { type CallCheck, whatRunsInstead } from './call-check.js';

interface Props {
  slug: string;
  /** An install gets what its user would call. */
  check: CallCheck;
  workspace: string;
  /** It is empty for the version that a bare `/slug` calls. */
  label: string;
  version: number;
}

export function InstallCard({ slug, check, workspace, label, version }: Props) {
  const { data: providers } = useQuery({
    queryKey: ['login-providers'],
    queryFn: () => fetchLoginProviders(location.origin),
  });
  const offersLogin = providers?.some(({ clientId }) => clientId !== null);
  const command = `skillog install ${slug}${label && `@${label}`} --workspace ${workspace}`;
  return (
    <Card title="Install" actions={<CopyButton text={command} label="Copy the install command" />}>
      <div className="padded stack tight">
        <CodeBlock text={command} />
        {check.obstacle ? (
          <Notice tone="warning">
            {check.obstacle}, so with your key the command installs {whatRunsInstead(check)}.
          </Notice>
        ) : (
          <p className="small muted">
            It writes version {version} and its files where coding agents look for skills. First set{' '}
            <code>SKILLOG_URL</code> to <code>{location.origin}</code>.
            {offersLogin && (
              <>
                {' '}
                In place of a key, you can sign in with <code>skillog login</code>.
              </>
            )}
          </p>
        )}
      </div>
    </Card>
  );
}
