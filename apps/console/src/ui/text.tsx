import { useState } from 'react';
import { IconButton } from './icon.js';

const COPIED_MS = 1500;
const MASK = /(\[[A-Z][A-Z\d_]*_\d+\])/;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function Time({ value }: { value: string }) {
  return (
    <time dateTime={value} title={value}>
      {DATE.format(new Date(value))}
    </time>
  );
}

/** Copies without `navigator.clipboard`, which a page on plain HTTP has only on localhost. */
function copyByCommand(text: string): boolean {
  function fill(event: ClipboardEvent) {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  }
  document.addEventListener('copy', fill);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing has replaced it there
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return isCopied;
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    if (isSecureContext) await navigator.clipboard.writeText(text);
    else if (!copyByCommand(text)) return void prompt(label, text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }
  return (
    <IconButton icon={isCopied ? 'check' : 'copy'} label={isCopied ? 'Copied' : label} onClick={() => void copy()} />
  );
}

/** Offers the encrypted originals of a masked text for copying, if anything was masked. */
export function SealedOriginals({ sealed }: { sealed: string | null }) {
  if (sealed === null) return null;
  return (
    <span className="row small muted">
      Sealed originals
      <CopyButton text={sealed} label="Copy the sealed originals" />
    </span>
  );
}

/** Preformatted text with `masks` highlighted. It is focusable so that a keyboard can scroll it. */
export function CodeBlock({ text, masks = [] }: { text: string; masks?: { mask: string }[] }) {
  const marked = new Set(masks.map(({ mask }) => mask));
  return (
    <pre tabIndex={0}>
      {text.split(MASK).map((piece, index) => (marked.has(piece) ? <mark key={index}>{piece}</mark> : piece))}
    </pre>
  );
}

export const pluralize = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
