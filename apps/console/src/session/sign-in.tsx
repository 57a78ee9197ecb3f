import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import logo from '../shell/logo.svg';
import { Dialog } from '../ui/dialog.js';
import { Checkbox, Field, Form, Input } from '../ui/form.js';
import { Notice } from '../ui/layout.js';
import { clientFor, useSession } from './session.js';

interface Props {
  /** Why a link or a saved key did not work. */
  refusal: Error | null;
  onKey: (key: string, isRemembered: boolean) => void;
}

export function SignIn({ refusal, onKey }: Props) {
  const [key, setKey] = useState('');
  const [isRemembered, setRemembered] = useState(false);
  const [isChecking, setChecking] = useState(false);
  const [failure, setFailure] = useState<Error | null>(null);
  const error = failure ?? refusal;

  async function submit() {
    setChecking(true);
    try {
      await clientFor(key.trim()).me();
      onKey(key.trim(), isRemembered);
    } catch (error) {
      setFailure(error as Error);
      setChecking(false);
    }
  }

  return (
    <main className="sign-in stack tight">
      <title>Sign in · Skillog</title>
      <img src={logo} alt="" width="44" height="44" />
      <h1>Sign in to Skillog</h1>
      <p className="muted">Your team’s prompts, as slash commands.</p>
      <Form className="card padded stack" onSubmit={() => void submit()}>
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
        <Checkbox label="Remember me on this device" checked={isRemembered} onChange={setRemembered} />
        {error && <Notice tone="danger">{error.message}</Notice>}
        <button className="primary" disabled={isChecking}>
          Sign in
        </button>
      </Form>
      <section className="stack tight small muted">
        <h2>Where do I find a key?</h2>
        <p>
          An admin of your org makes one for you, under Admin → Keys. A token from your identity provider works too.
        </p>
        <p>
          If you run Skillog yourself, open the link that it prints as it starts, or copy <code>key</code> from{' '}
          <code>.skillog/credentials.json</code>. On Kafka, use <code>SKILLOG_ADMIN_KEY</code>.
        </p>
      </section>
    </main>
  );
}

/**
 * Asks for a new key when the old one has expired or been revoked. It must belong to the same user,
 * because the page still shows that user's data and drafts.
 */
export function SignInAgain({ onKey, onClose }: { onKey: (key: string) => void; onClose: () => void }) {
  const { me } = useSession();
  const [typed, setTyped] = useState('');
  async function check(key: string) {
    const { userId, org } = await clientFor(key).me();
    if (userId !== me.userId || org !== me.org) {
      throw new Error(`This key is for ${userId} in ${org}. To change the user, sign out.`);
    }
    onKey(key);
  }
  const { mutate, error, isPending } = useMutation({ mutationFn: check, gcTime: 0 });
  return (
    <Dialog title="Sign in again" onClose={onClose}>
      <Form className="stack" onSubmit={() => mutate(typed.trim())}>
        <Field label="Key" hint={`A key or token for ${me.userId}. What you have typed on this page stays.`}>
          <Input type="password" required autoComplete="current-password" value={typed} onChange={setTyped} />
        </Field>
        {error && <Notice tone="danger">{error.message}</Notice>}
        <div className="row end">
          <button className="primary" disabled={isPending}>
            Sign in
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
