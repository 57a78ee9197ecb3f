import { type KeyboardEvent, useState } from 'react';
import { Form } from '../ui/form.js';
import type { Conversation } from './conversation.js';
import { AS_ORDINARY_MESSAGE, Palette, PALETTE_ID, rowId } from './palette.js';
import { ParameterHints } from './parameter-hints.js';
import { type Row, useCompletions } from './use-completions.js';

/** Safari reports the Enter that ends IME input with this code, but with `isComposing` false. */
const COMPOSITION_KEY_CODE = 229;

const BOX_ID = 'message';

export const focusMessageBox = () => document.getElementById(BOX_ID)?.focus({ preventScroll: true });

const putCaretAtEnd = (box: HTMLTextAreaElement | null) => box?.setSelectionRange(box.value.length, box.value.length);

interface Props {
  workspaceId: string;
  text: string;
  activity: Conversation['activity'];
  onChange: (text: string) => void;
  onSend: () => void;
  onStop: () => void;
}

export function Composer({ workspaceId, text, activity, onChange, onSend, onStop }: Props) {
  const palette = useCompletions(workspaceId, text);
  const [position, setPosition] = useState(0);
  const [isDismissed, setDismissed] = useState(false);
  const { rows, called } = palette;
  const isOpen = palette.isTyping && !isDismissed;
  const active = isOpen ? (rows[position] ?? rows[0]) : undefined;
  const canSend = activity === 'idle' && text.trim() !== '';
  const hinted = !isOpen ? called : palette.kind === 'Labels' ? active : undefined;
  const hasUnknownLabel = palette.kind === 'Labels' && !isOpen && !called && !palette.isLoading && !palette.error;

  function type(text: string) {
    onChange(text);
    setPosition(0);
    setDismissed(false);
  }
  const choose = ({ command }: Row) => type(`/${command} `);
  function send() {
    if (canSend) onSend();
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (isOpen && key === 'Escape') return () => setDismissed(true);
    if (active && key === 'ArrowDown') return () => setPosition((position + 1) % rows.length);
    if (active && key === 'ArrowUp') return () => setPosition((position + rows.length - 1) % rows.length);
    if (active && (key === 'Enter' || key === 'Tab')) return () => choose(active);
    if (key !== 'Enter') return undefined;
    return isOpen && palette.isLoading ? () => undefined : send;
  }

  function press(event: KeyboardEvent) {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- see COMPOSITION_KEY_CODE
    if (event.nativeEvent.isComposing || event.keyCode === COMPOSITION_KEY_CODE) return;
    const action = actionFor(event);
    if (action) event.preventDefault();
    action?.();
  }

  return (
    <Form className="composer card" onSubmit={send}>
      {isOpen && <Palette {...palette} active={active} onChoose={choose} />}
      <textarea
        id={BOX_ID}
        ref={putCaretAtEnd}
        autoFocus
        rows={2}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={active && PALETTE_ID}
        aria-activedescendant={active && rowId(active)}
        placeholder="Type / to choose a skill, or write any message"
        value={text}
        onChange={({ target }) => type(target.value)}
        onKeyDown={press}
      />
      <div className="row">
        <div className="row grow small muted">
          {hinted ? (
            <ParameterHints row={hinted} />
          ) : hasUnknownLabel ? (
            `${palette.whyNone} ${AS_ORDINARY_MESSAGE}`
          ) : (
            'Enter sends · Shift+Enter breaks the line'
          )}
        </div>
        <div className="row">
          {activity !== 'idle' && (
            <button type="button" onClick={onStop}>
              {activity === 'replying' ? 'Stop the reply' : 'Cancel'}
            </button>
          )}
          <button className="primary" disabled={!canSend}>
            Send
          </button>
        </div>
      </div>
    </Form>
  );
}
