import { isIPv4, isIPv6 } from 'node:net';
import { cueAt } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import { joined, type Span } from '../finding.js';

/** Four numbers that are not part of a longer chain, but for the port in a packet trace's `10.0.0.1.443 > ...`. */
const DOTTED = /\d(?<!\d\.?\d)\d{0,2}(?:\.\d{1,3}){3}(?!\d|\.(?!\d{2,5}(?: >|: ))\d)/g;
const PRIVATE = /^(?:10\.|127\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.)/;
/** `v1.2.3.4`, `Chrome/120.0.0.0`, `numpy==1.2.3.4`, `§ 1.2.3.4` */
const VERSION_BEFORE = /(?:[A-Za-z](?<!ip|IP)|\b[A-Z][A-Za-z]+\/|\w==|[<>~]= ?|[§^] ?)$/;
/** `lib-1.2.3.4`, and the numbered parts of a document. */
const NUMBERED_BEFORE =
  /(?:[a-z]-|<< |\b(?:[Tt]able|[Ss]tep|[Aa]nnex|[Ee]xhibit|[Ii]tem|[Rr]equirement|[Ss]ubsection|[Hh]eading|(?:[Pp]ara|[Ss]ec|[Ff]ig)\.?) )$/;
/** `lib-1.2.3.4.jar`, `1.2.3.4-beta` */
const VERSION_AFTER =
  /^(?:[-.+]?(?:alpha|beta|rc|dev|post|snapshot|final|release)|\.(?:jar|dll|zip|tar|whl|gem|nupkg|exe|msi)\b)/i;

function isVersion({ text, label }: Subject, span: Span): boolean {
  const address = text.slice(span.start, span.end);
  const cue = cueAt(text, span, label);
  if (cue?.topic === 'VERSION' && cue.direct && !cue.vague) return true;
  if (VERSION_AFTER.test(text.slice(span.end, span.end + 10))) return true;
  if (PRIVATE.test(address) || (cue?.topic === 'IP' && cue.direct)) return false;

  const before = text.slice(Math.max(0, span.start - 24), span.start);
  // Weaker signs count only where the numbers are as small as a version's tend to be.
  const isSmall = /^\d\d?\.\d\d?\./.test(address) && !/^(\d)(?:\.\1){3}$/.test(address);
  return VERSION_BEFORE.test(before) || (isSmall && (cue?.topic === 'VERSION' || NUMBERED_BEFORE.test(before)));
}

function findV4(subject: Subject): Span[] {
  if (subject.census.digits < 4) return [];
  const spans: Span[] = [];
  DOTTED.lastIndex = subject.census.firstDigit;
  for (let match = DOTTED.exec(subject.text); match; match = DOTTED.exec(subject.text)) {
    const span = { start: match.index, end: DOTTED.lastIndex };
    // Some devices pad every part to three digits.
    const address = match[0].length === 15 ? match[0].replace(/\b0{1,2}/g, '') : match[0];
    if (isIPv4(address) && !isVersion(subject, span)) spans.push(span);
  }
  return spans;
}

/** A whole stretch of hex digits and colons, anchored on its first colon. */
const COLONED = /:(?<=(?<![\da-f:])([\da-f]{0,8}):)[\da-f]{0,4}:[\da-f:]{0,44}(?:(?:\.\d{1,3}){3})?/gi;
/** Global, local, multicast, translated, mapped and loopback addresses; or all eight groups, unlike a MAC's pairs. */
const IN_USE = /^(?:[23f][\da-f]{3}:|64:ff9b:|::ffff:|::1$|0:0:|(?!.*::).*[\da-f]{3})/i;
const WORD = /[A-Za-z\d]/;

function findV6(subject: Subject): Span[] {
  const { text } = subject;
  const spans: Span[] = [];
  COLONED.lastIndex = 0;
  for (let match = COLONED.exec(text); match; match = COLONED.exec(text)) {
    const [head, colon, end] = [match[1] ?? '', match.index, COLONED.lastIndex];
    // The first colon may be a label's, as in `src:fe80::1`.
    const starts = WORD.test(text.charAt(colon - head.length - 1)) ? [colon + 1] : [colon - head.length, colon + 1];
    const address = starts.map((start) => addressFrom(subject, { start, end })).find((span) => span !== undefined);
    if (address) spans.push(address);
  }
  return spans;
}

function addressFrom({ text, label }: Subject, { start, end }: Span): Span | undefined {
  const written = text.slice(start, end);
  // What follows the last colon may be a port, or the message of a log line.
  const trimmed = written.replace(/:[\da-f]*$/i, '');
  const address = (WORD.test(text.charAt(end)) ? [trimmed] : [written, trimmed]).find((form) => isIPv6(form));
  if (address === undefined || !/\d/.test(address)) return undefined;

  const span = { start, end: start + address.length };
  const isSlice = /^\d*::\d*$/.test(address) && /[\w\])]\[$|, ?$/.test(text.slice(Math.max(0, start - 2), start));
  if (isSlice && /[\],]/.test(text.charAt(span.end))) return undefined;
  return IN_USE.test(address) || cueAt(text, span, label)?.topic === 'IP' ? span : undefined;
}

export const ip: Detector = {
  type: 'IP',
  find: (subject) =>
    subject.census.digits > 0 && subject.text.includes(':')
      ? joined(findV4(subject), findV6(subject))
      : findV4(subject),
};
