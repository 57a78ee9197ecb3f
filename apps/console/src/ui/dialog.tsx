import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { Form } from './form.js';
import { IconButton } from './icon.js';
import { ErrorNotice, useWrite } from './queries.js';

/** A modal that is open while it is rendered. The browser traps and then restores the focus. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, select')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      aria-labelledby={id}
      onCancel={(event) => {
        event.stopPropagation();
        // Closing the browser's file dialog sends this event too, from its input.
        if (event.target === event.currentTarget) onClose();
      }}
    >
      <div className="row spread">
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface Props {
  /** The button that opens the dialog. */
  trigger: (open: () => void) => ReactNode;
  title: string;
  submitLabel: string;
  isDestructive?: boolean;
  write: () => Promise<unknown>;
  children: ReactNode;
}

/** A button that opens a dialog to confirm a write, or to fill in its fields. */
export function ActionDialog({ trigger, title, submitLabel, isDestructive, write, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const change = useWrite(write, () => setOpen(false));
  function close() {
    setOpen(false);
    change.reset();
  }
  return (
    <>
      {trigger(() => setOpen(true))}
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <Form className="stack" onSubmit={() => change.mutate()}>
            {children}
            <ErrorNotice error={change.error} />
            <div className="row end">
              <button type="button" onClick={close}>
                Cancel
              </button>
              <button className={isDestructive ? 'destructive' : 'primary'} disabled={change.isPending}>
                {submitLabel}
              </button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
