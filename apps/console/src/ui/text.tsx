import { useState } from 'react';
import { IconButton } from './icon.js';

const COPIED_MS = 1500;
const MASK = /(\[[A-Z][A-Z\d_]*_\d+\])/;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const formatTime = (value: string): string => DATE.format(new Date(value));

export function Time({ value }: { value: string }) {
  return (
    <time dateTime={value} title={value}>
      {formatTime(value)}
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

/** A value with a button that copies it. */
export function Copyable({ text, label }: { text: string; label: string }) {
  return (
    <div className="row">
      <div className="grow">
        <CodeBlock text={text} />
      </div>
      <CopyButton text={text} label={label} />
    </div>
  );
}

export const pluralize = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

export function formatSize(bytes: number): string {
  if (bytes < 1024) return pluralize(bytes, 'byte');
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 1024, 'KiB'] : [bytes / 2 ** 20, 'MiB'];
  return `${size.toLocaleString(undefined, { maximumFractionDigits: 1 })} ${unit}`;
}

const MAX_LISTED = 10;

/** Joins the first few texts with commas, and counts the rest. */
export function listSome(texts: string[]): string {
  const rest = texts.length - MAX_LISTED;
  return texts.slice(0, MAX_LISTED).join(', ') + (rest > 0 ? ` and ${rest.toLocaleString()} more` : '');
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Quotes a text only if a shell would not take it as one plain word. */
export const shellWord = (text: string): string => (/^[\w@:/.-]+$/.test(text) ? text : shellQuote(text));

/** Control characters but the tab, those that turn text around, and Unicode's invisible copy of ASCII. */
const HIDDEN = /(?!\t)[\p{Cc}\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu;

/** Spells out each character that could hide part of a line from its reader, as in `‹U+202E›`. */
export const withVisibleControls = (line: string): string =>
  line.replace(HIDDEN, (sign) => `‹U+${(sign.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}›`);
