import { useEffect, useState } from 'react';
import { fetchLoginProviders } from '#client';
import { hasClient, type Provider } from '#login';
import { Checkbox, Field, Form, Input } from '../ui/form.js';
import { Notice } from '../ui/layout.js';
import { messageOf } from '../ui/messages.js';
import { signIn } from './access.js';
import { goToProvider, signInThroughPopup } from './sso.js';

interface Props {
  /** Set when signing in again. Only this user is accepted, and the page is never left. */
  user?: string;
  wasRemembered?: boolean;
  /** Why an earlier way of signing in did not work. */
  refusal?: Error | null;
  onSignedIn?: (user: string) => void;
}

/** A button for each identity provider, and a field for a key. */
export function SignInForm({ user, wasRemembered = false, refusal, onSignedIn }: Props) {
  const [key, setKey] = useState('');
  const [isRemembered, setRemembered] = useState(wasRemembered);
  const [isChecking, setChecking] = useState(false);
  const [failure, setFailure] = useState(refusal);
  const providers = useProviders();
  const offersLogin = isSecureContext && providers !== 'unknown' && providers.length > 0;
  const options = { user, isRemembered };

  function attempt(work: Promise<unknown>): Promise<unknown> {
    setFailure(null);
    return work.catch((error: unknown) => setFailure(error as Error));
  }
  async function submitKey() {
    setChecking(true);
    await attempt(signIn({ key: key.trim() }, options).then(onSignedIn));
    setChecking(false);
  }
  const logInAt = user === undefined ? goToProvider : signInThroughPopup;

  return (
    <Form className="sign-in-form stack" onSubmit={() => void submitKey()}>
      <ProviderButtons providers={providers} onChoose={(provider) => void attempt(logInAt(provider, options))} />
      <Field label="Key">
        <Input
          type="password"
          required
          autoFocus
          placeholder="skl_…"
          autoComplete="current-password"
          value={key}
          onChange={setKey}
        />
      </Field>
      <button className={offersLogin ? undefined : 'primary'} disabled={isChecking}>
        Sign in
      </button>
      <Checkbox label="Remember me on this device" checked={isRemembered} onChange={setRemembered} />
      {failure && <Notice tone="danger">{messageOf(failure)}</Notice>}
    </Form>
  );
}

type Providers = Provider[] | 'unknown';

function useProviders(): Providers {
  const [providers, setProviders] = useState<Providers>([]);
  useEffect(() => {
    fetchLoginProviders(location.origin).then(
      (all) => setProviders(all.filter(hasClient)),
      () => setProviders('unknown'),
    );
  }, []);
  return providers;
}

function ProviderButtons({ providers, onChoose }: { providers: Providers; onChoose: (provider: Provider) => void }) {
  if (providers === 'unknown')
    return <Notice tone="warning">The server did not say whether it offers single sign-on.</Notice>;
  if (providers.length === 0) return null;
  if (!isSecureContext) return <Notice tone="info">Single sign-on needs https. On this address, use a key.</Notice>;
  return (
    <>
      {providers.map((provider) => (
        <button key={provider.issuer} type="button" className="primary" onClick={() => onChoose(provider)}>
          {providers.length === 1 ? 'Sign in with SSO' : titleOf(provider)}
        </button>
      ))}
      <p className="or small muted">or with a key</p>
    </>
  );
}

function titleOf({ org, issuer }: Provider): string {
  const { host, pathname } = new URL(issuer);
  return org === null ? `Sign in with ${host}${pathname.replace(/\/$/, '')}` : `Sign in to ${org} with ${host}`;
}
