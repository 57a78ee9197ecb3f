import { type ComponentProps, useState } from 'react';

const MAX_ROWS = 8;

interface Props extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange'> {
  value: string;
  /** Whether Enter starts a second line. Shift+Enter always does. */
  invitesLines?: boolean;
  onChange: (text: string) => void;
}

/**
 * A field that looks like one line, but keeps and shows line breaks, which an `<input>` would strip.
 * What is typed stays until the field is left, so that parsing does not turn "1.0" into "1" midway.
 */
export function GrowingText({ value, invitesLines = false, rows = 1, onChange, ...rest }: Props) {
  // The first render after a keystroke notes the value that it gave. Any later change came from elsewhere.
  const [typed, setTyped] = useState<{ text: string; gave?: string } | null>(null);
  if (typed && typed.gave === undefined) setTyped({ ...typed, gave: value });
  else if (typed && typed.gave !== value) setTyped(null);
  const text = typed?.text ?? value;
  return (
    <textarea
      {...rest}
      rows={Math.max(rows, Math.min(MAX_ROWS, text.split('\n').length))}
      value={text}
      onChange={({ target }) => {
        setTyped({ text: target.value });
        // A browser turns CRLF into LF, so a text that used CRLF must get it back.
        onChange(value.includes('\r\n') ? target.value.replaceAll('\n', '\r\n') : target.value);
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && !event.shiftKey && !invitesLines && !text.includes('\n')) event.preventDefault();
      }}
      onBlur={() => setTyped(null)}
    />
  );
}
