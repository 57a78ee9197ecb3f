import { type KeyboardEvent, useState } from 'react';
import type { PaletteItem } from '#client';
import { parametersOf, textOf } from '../editor/parameters.js';
import { Form } from '../ui/form.js';
import { Palette, PALETTE_ID, rowId, usePalette } from './palette.js';

/** Safari reports the Enter that ends IME input with this code, but with `isComposing` false. */
const COMPOSITION_KEY_CODE = 229;

const putCaretAtEnd = (box: HTMLTextAreaElement | null) => box?.setSelectionRange(box.value.length, box.value.length);

interface Props {
  workspaceId: string;
  text: string;
  isBusy: boolean;
  onChange: (text: string) => void;
  onSend: () => void;
}

export function Composer({ workspaceId, text, isBusy, onChange, onSend }: Props) {
  const palette = usePalette(workspaceId, text);
  const [position, setPosition] = useState(0);
  const [isDismissed, setDismissed] = useState(false);
  const { rows, called } = palette;
  const isOpen = palette.isTyping && !isDismissed;
  const active = isOpen ? (rows[position] ?? rows[0]) : undefined;
  const canSend = !isBusy && text.trim() !== '';

  function type(text: string) {
    onChange(text);
    setPosition(0);
    setDismissed(false);
  }
  const choose = ({ slug }: PaletteItem) => type(`/${slug} `);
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
          {called && !isOpen
            ? parametersOf(called).map(({ name, type, defaultValue, description, isRequired }) => (
                <code key={name} className="clipped" title={description}>
                  {name}={textOf(defaultValue) || `‹${type || 'value'}›`}
                  {isRequired && ' (required)'}
                </code>
              ))
            : 'Enter sends · Shift+Enter breaks the line'}
        </div>
        <button className="primary" disabled={!canSend}>
          Send
        </button>
      </div>
    </Form>
  );
}
