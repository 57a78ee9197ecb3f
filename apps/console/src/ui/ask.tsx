import { type ReactNode, useState } from 'react';
import { Dialog } from './dialog.js';
import { Failure } from './failure.js';
import { Form } from './form.js';
import { useChange } from './use-change.js';

interface Props {
  /** The button that opens the dialog. */
  opener: (open: () => void) => ReactNode;
  title: string;
  verb: string;
  isDestructive?: boolean;
  write: () => Promise<unknown>;
  children: ReactNode;
}

/** A write that first asks for consent, or for a few fields. */
export function Ask({ opener, title, verb, isDestructive, write, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const change = useChange(write, () => setOpen(false));
  function close() {
    setOpen(false);
    change.reset();
  }
  return (
    <>
      {opener(() => setOpen(true))}
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <Form className="stack" onSubmit={() => change.mutate()}>
            {children}
            <Failure error={change.error} />
            <div className="row end">
              <button type="button" onClick={close}>
                Cancel
              </button>
              <button className={isDestructive ? 'destructive' : 'primary'} disabled={change.isPending}>
                {verb}
              </button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
