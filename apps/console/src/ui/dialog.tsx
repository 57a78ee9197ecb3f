import { useQueryClient } from '@tanstack/react-query';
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
    // A second Enter must neither dismiss nor submit what the first one opened. So the focus goes to a
    // menu or to a field that is yet to be filled in, and not to Close, which the browser would choose.
    (dialog?.querySelector<HTMLElement>('input:invalid, select, textarea') ?? dialog)?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      aria-labelledby={id}
      tabIndex={-1}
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

interface FormProps<Values, Result> {
  title: string;
  submitLabel: string;
  isDestructive?: boolean;
  /** The values of the fields each time the dialog opens. */
  initial?: Values;
  write: (values: Values) => Promise<Result>;
  /** Called as the dialog closes after its write. */
  onDone?: (result: Result) => void;
  children: ReactNode | ((values: Values, change: (fields: Partial<Values>) => void) => ReactNode);
}

/** A button that opens a dialog to confirm a write, or to fill in its fields. */
export function ActionDialog<Values extends object, Result>(
  props: FormProps<Values, Result> & { trigger: (open: () => void) => ReactNode },
) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {props.trigger(() => setOpen(true))}
      {isOpen && <FormDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** The dialog of an `ActionDialog`, for a view that decides by itself when it is open. */
export function FormDialog<Values extends object, Result>(props: FormProps<Values, Result> & { onClose: () => void }) {
  const { title, submitLabel, isDestructive, initial = {} as Values, write, onDone, onClose, children } = props;
  const cache = useQueryClient();
  const [values, setValues] = useState(initial);
  const change = useWrite(write, (result) => {
    onClose();
    onDone?.(result);
  });
  const edit = (fields: Partial<Values>) => setValues((before) => ({ ...before, ...fields }));

  // A write cannot be taken back. If the dialog is dismissed during one, it returns to show a failure.
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed && change.isPending) return null;
  function submit() {
    setDismissed(false);
    change.mutate(values);
  }
  function close() {
    if (change.isPending) {
      setDismissed(true);
      return;
    }
    // An earlier refresh would take a stale row away, and with it this dialog and its message.
    if (change.error) void cache.invalidateQueries();
    onClose();
  }
  return (
    <Dialog title={title} onClose={close}>
      <Form className="stack" onSubmit={submit}>
        {typeof children === 'function' ? children(values, edit) : children}
        <ErrorNotice error={change.error} />
        <div className="row end">
          <button type="button" disabled={change.isPending} onClick={close}>
            Cancel
          </button>
          <button className={isDestructive ? 'destructive' : 'primary'} disabled={change.isPending}>
            {submitLabel}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
