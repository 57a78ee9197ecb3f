import type { ReactNode } from 'react';
import { Dialog } from '../ui/dialog.js';
import { Notice } from '../ui/layout.js';

interface Props {
  noun: string;
  /** It is null if the first answer was lost, because a retry does not repeat it. */
  secret: string | null;
  /** What to do with one whose secret was lost, as in "Revoke". */
  undoVerb: string;
  onClose: () => void;
  children: (secret: string) => ReactNode;
}

/** Shows the secret of something new, which the server gives only once. */
export function SecretDialog({ noun, secret, undoVerb, onClose, children }: Props) {
  return (
    <Dialog title={`Your new ${noun}`} onClose={onClose}>
      {secret === null ? (
        <Notice tone="danger">
          The {noun} was made, but its answer was lost on the way. {undoVerb} it and make another.
        </Notice>
      ) : (
        <>
          <Notice tone="warning">Copy it now. Skillog never shows it again.</Notice>
          {children(secret)}
        </>
      )}
    </Dialog>
  );
}
