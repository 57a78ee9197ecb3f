import { useState } from 'react';
import logo from '../shell/logo.svg';
import { Checkbox, Field, Form } from '../ui/form.js';
import { Notice } from '../ui/states.js';
import { clientFor } from './session.js';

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
    <main className="entrance">
      <title>Sign in · Skillog</title>
      <img src={logo} alt="" width="44" height="44" />
      <h1>Sign in to Skillog</h1>
      <p className="muted">Your team’s prompts, as slash commands.</p>
      <Form className="card padded stack" onSubmit={() => void submit()}>
        <Field label="Key">
          <input
            type="password"
            required
            autoFocus
            placeholder="skl_…"
            autoComplete="current-password"
            value={key}
            onChange={(event) => setKey(event.target.value)}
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
