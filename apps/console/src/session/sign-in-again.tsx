import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { Dialog } from '../ui/dialog.js';
import { Field, Form, Input } from '../ui/form.js';
import { Notice } from '../ui/states.js';
import { clientFor, useSession } from './session.js';

/** A token expires and a key can be revoked, in the middle of a draft too. What is on the screen is one user's alone. */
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
