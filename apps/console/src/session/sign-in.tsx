import { type ReactNode, useId } from 'react';
import logo from '../shell/logo.svg';
import { Dialog } from '../ui/dialog.js';
import { Notice } from '../ui/layout.js';
import type { SignIn } from './shared-sign-in.js';
import { SignInForm } from './sign-in-form.js';

interface Props {
  /** Why a link, a login or a saved key did not work. */
  refusal: Error | null;
  /** Someone who has signed in from another tab, and whom this tab does not become unasked. */
  otherUser: string | undefined;
  onSignedIn: (user: string) => void;
}

export function SignInPage({ refusal, otherUser, onSignedIn }: Props) {
  return (
    <main className="sign-in stack tight">
      <title>Sign in · Skillog</title>
      <Welcome>Your team’s prompts, as slash commands.</Welcome>
      {otherUser !== undefined && (
        <Notice tone="info" action={<button onClick={() => onSignedIn(otherUser)}>Continue</button>}>
          Another tab is signed in as {otherUser}.
        </Notice>
      )}
      <div className="card padded">
        <SignInForm key={refusal?.message} refusal={refusal} onSignedIn={onSignedIn} />
      </div>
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

function Welcome({ id, children }: { id?: string; children: ReactNode }) {
  return (
    <>
      <img src={logo} alt="" width="44" height="44" />
      <h1 id={id}>Sign in to Skillog</h1>
      <p className="muted">{children}</p>
    </>
  );
}

/** For a key or a login that has ended while the user works. */
export function SignInAgain({ ended, onClose }: { ended: SignIn; onClose: () => void }) {
  return (
    <Dialog title="Sign in again" onClose={onClose}>
      <p className="muted">Sign in as {ended.user}. What you have typed on this page stays.</p>
      <SignInForm user={ended.user} wasRemembered={ended.isRemembered} />
    </Dialog>
  );
}

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

/**
 * Covers a view with unsaved changes when another tab signs out. It is a modal, since the view may have
 * one open. It opens again if Escape closes it, because the next person at this computer must not see the view.
 */
export function SignedOutCover({ ended, onDiscard }: { ended: SignIn; onDiscard: () => void }) {
  const id = useId();
  return (
    <dialog className="cover" ref={showModal} aria-labelledby={id} onClose={(event) => showModal(event.currentTarget)}>
      <div className="sign-in stack tight">
        <Welcome id={id}>
          You were signed out in another tab, and this one has unsaved changes. Sign in as {ended.user} to get them
          back.
        </Welcome>
        <div className="card padded">
          <SignInForm user={ended.user} />
        </div>
        <div className="row">
          <button onClick={onDiscard}>Discard the changes</button>
        </div>
      </div>
    </dialog>
  );
}

/** Shown if the browser does not let the popup close itself. */
export function PopupDone() {
  return (
    <main className="sign-in stack tight">
      <title>Sign in · Skillog</title>
      <Welcome>Close this window, and go on in the tab where you started.</Welcome>
    </main>
  );
}
