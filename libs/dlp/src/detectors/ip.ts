// Detects IP addresses. Most of this file tells them from versions, such as `1.2.3.4-beta`.
import { isIPv4, isIPv6 } from 'node:net';
import { isDigit } from '../characters.js';
import { cueAt, mayBeCued, topicsOf } from '../context.js';
import type { Detector, ScanTarget } from '../detector.js';
import { concatSpans, type Span } from '../finding.js';
import { exactlyOneOf, matchAt, raw, testAt } from '../regex.js';

/** Matches four dotted numbers. A fifth is allowed only as a port, as in `10.0.0.1.443 > `. */
const DOTTED = /\d(?<!\d\.?\d)\d{0,2}(?:\.\d{1,3}){3}(?!\d|\.(?!\d{2,5}(?: >|: ))\d)/g;
const PRIVATE = /^(?:10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.)/;
/** First numbers under 100 suggest a version. About one public address in seven has them. */
const SMALL = /^\d\d?\.\d\d?\./;
/** Numbers as small as `2.4.1.10` suggest it more: one public address in a thousand has them. */
const TINY = /^1?\d\.[12]?\d\.\d\d?\.\d\d?$/;
/** `8.8.8.8`, `8.8.4.4` and `1.2.3.4` look like versions, but are well-known addresses. */
const FAMILIAR = /^(?:(\d)\.\1\.(\d)\.\2|1\.2\.3\.4)$/;

/** A version has such text before it: `v1.2.3.4`, `Chrome/120.0.0.0`, `numpy==1.2.3.4`. */
const VERSION_BEFORE = /(?:[A-Za-z](?<!ip|IP)|\b[A-Z][A-Za-z]+\/|\w==|[<>~]= ?|[§^] ?)$/;
/** A version has such text after it: `lib-1.2.3.4.jar`, `1.2.3.4-beta`. */
const VERSION_AFTER =
  /^(?:[-.+]?(?:alpha|beta|rc|dev|post|snapshot|final|release)|\.(?:jar|dll|zip|tar|whl|gem|nupkg|exe|msi)\b)/i;
/** These are weaker signs of a version or a section: `lib-1.2.3.4`, `Table 1.2.3.4`. */
const NUMBERED_BEFORE =
  /(?:[a-z]-|<< |\b(?:[Tt]able|[Ss]tep|[Aa]nnex|[Ee]xhibit|[Ii]tem|[Rr]equirement|[Ss]ubsection|[Hh]eading|(?:[Pp]ara|[Ss]ec|[Ff]ig)\.?) )$/;
/** These are the weakest signs of a version: `lib_1.2.5.1`, `lib/1.2.5.1`, `FreeBSD 1.2.5.1`. */
const PRODUCT_BEFORE = /(?:[\w~][_~+]|[a-z]\/|[a-z][A-Z][A-Za-z]* )$/;
/** Matches a package's revision (`1.2.5.1-2`) or a section's title (`2.1.1.1. Header`). */
const REVISION_OR_TITLE = /(?<=\d)-\d+(?![\d.])|(?<=\n[ \t#*]{0,32}[\d.]{7,11})\.? +[A-Z][a-z]/y;
/** A port (`:80`) or a prefix length (`/24`) shows that the numbers are an address. */
const NETWORK_AFTER = /^[:/]\d/;
/** Captures the first two numbers of a version or section number that has three. */
const THREE_PART_VERSION = /(?<![\d.])(\d\d?\.\d\d?\.)\d+(?!\.?\d)/g;

const VERSION = topicsOf('VERSION');

/** Finds the first dot between two digits, or -1. This is far cheaper than running `DOTTED`. */
function firstInnerDot(text: string, from: number): number {
  let dot = text.indexOf('.', from + 1);
  while (dot >= 0 && dot < text.length - 1) {
    if (isDigit(text.charCodeAt(dot - 1)) && isDigit(text.charCodeAt(dot + 1))) return dot;
    dot = text.indexOf('.', dot + 1);
  }
  return -1;
}

/** Whether an address identifies nobody: loopback, a netmask, broadcast or `0.0.0.0/8`. */
function isGenericV4(address: string): boolean {
  const first = parseInt(address, 10);
  if (first === 0 || first === 127) return true;
  if (first !== 255 && !address.endsWith('.0.0.0')) return false;
  // A netmask is ones and then only zeros, so its inverse is one less than a power of two.
  const inverse = ~address.split('.').reduce((bits, part) => (bits << 8) | Number(part), 0);
  return (inverse & (inverse + 1)) === 0;
}

const GENERIC_V6 = exactlyOneOf(
  [
    raw`[0:]+[\da-f]{0,4}`, // `::1` and `0:0:0:0:0:0:0:0`
    raw`::1:\d+`, // loopback with a port, as Node writes it
    raw`[0:]+ffff:(?:7f[\da-f]{2}:[\da-f]+|0+:0+)`, // the same two of IPv4, mapped
    '(?:ffff:)+(?:[8cef][08cef]{3})?[0:]*', // netmasks
  ],
  'i',
);
const MAPPED_V4 = /^[0:]+(?:ffff:)?(\d+\.[\d.]+)$/i;

function isGenericV6(address: string): boolean {
  const mapped = MAPPED_V4.exec(address)?.[1];
  return mapped === undefined ? GENERIC_V6.test(address) : isGenericV4(mapped);
}

/** Collects prefixes such as `1.8.`, because beside `1.8.2`, `1.8.1.5` is a version too. */
const versionFamiliesIn = (text: string) =>
  new Set(Array.from(text.matchAll(THREE_PART_VERSION), ([, family = '']) => family));

/** Whether four dotted numbers are a version. The smaller they are, the less evidence it takes. */
function isVersion({ text, label }: ScanTarget, span: Span, families: () => Set<string>): boolean {
  const address = text.slice(span.start, span.end);
  const after = text.slice(span.end, span.end + 10);
  const before = text.slice(Math.max(0, span.start - 24), span.start);
  const mayBeVersion = SMALL.test(address) || VERSION_BEFORE.test(before) || mayBeCued(text, span, label, VERSION);
  const cue = mayBeVersion ? cueAt(text, span, label) : undefined;
  if ((cue?.topic === 'VERSION' && cue.direct && !cue.vague) || VERSION_AFTER.test(after)) return true;
  if (PRIVATE.test(address) || (cue?.topic === 'IP' && cue.direct)) return false;

  if (VERSION_BEFORE.test(before)) return true;
  const family = SMALL.exec(address)?.[0];
  if (family === undefined || /^(\d)(?:\.\1){3}$/.test(address)) return false;
  if (cue?.topic === 'VERSION' || NUMBERED_BEFORE.test(before)) return true;

  if (!TINY.test(address) || FAMILIAR.test(address) || cue?.topic === 'IP' || NETWORK_AFTER.test(after)) return false;
  if (address.endsWith('.0') || PRODUCT_BEFORE.test(before)) return true;
  return testAt(REVISION_OR_TITLE, text, span.end) || families().has(family);
}

function findV4(target: ScanTarget): Span[] {
  const { text, profile } = target;
  const dot = profile.digits < 4 ? -1 : firstInnerDot(text, profile.firstDigit);
  if (dot < 0) return [];
  const spans: Span[] = [];
  let known: Set<string> | undefined;
  const families = () => (known ??= versionFamiliesIn(text));
  for (let match = matchAt(DOTTED, text, Math.max(0, dot - 3)); match; match = DOTTED.exec(text)) {
    const span = { start: match.index, end: DOTTED.lastIndex };
    // Some devices pad every part to three digits.
    const address = match[0].length === 15 ? match[0].replace(/\b0{1,2}/g, '') : match[0];
    if (isIPv4(address) && !isGenericV4(address) && !isVersion(target, span, families)) spans.push(span);
  }
  return spans;
}

/** Matches a run of hex digits and colons. The search starts at its first colon. */
const COLONED = /:(?<=(?<![\da-f:])([\da-f]{0,8}):)[\da-f]{0,4}:[\da-f:]{0,44}(?:(?:\.\d{1,3}){3})?/gi;
/** Matches the IPv6 ranges in use, or eight full groups, unlike the pairs of a MAC address. */
const IN_USE = /^(?:[23f][\da-f]{3}:|64:ff9b:|::ffff:|0:0:|(?!.*::).*[\da-f]{3})/i;
const MIN_FULL_LENGTH = '0:0:0:0:0:0:0:0'.length;
const WORD = /[A-Za-z\d]/;

/** Finds the first colon with another at most four characters later, or returns -1. */
function firstOfCloseColons(text: string): number {
  for (let colon = text.indexOf(':'); colon >= 0;) {
    const next = text.indexOf(':', colon + 1);
    if (next >= 0 && next - colon <= 5) return colon;
    colon = next;
  }
  return -1;
}

function findV6(target: ScanTarget): Span[] {
  const { text } = target;
  const spans: Span[] = [];
  const firstColon = firstOfCloseColons(text);
  if (firstColon < 0) return spans;
  for (let match = matchAt(COLONED, text, firstColon); match; match = COLONED.exec(text)) {
    const [head, colon, end] = [match[1] ?? '', match.index, COLONED.lastIndex];
    // The first colon may end a label, as in `src:fe80::1`, so two starts are tried.
    const starts = WORD.test(text.charAt(colon - head.length - 1)) ? [colon + 1] : [colon - head.length, colon + 1];
    const address = starts.map((start) => addressFrom(target, { start, end })).find((span) => span !== undefined);
    if (address && !isGenericV6(text.slice(address.start, address.end))) spans.push(address);
  }
  return spans;
}

function addressFrom({ text, label }: ScanTarget, { start, end }: Span): Span | undefined {
  const written = text.slice(start, end);
  // A time such as `12:30:45` is too short to be an address in full.
  if (written.length < MIN_FULL_LENGTH && !written.includes('::')) return undefined;
  // What follows the last colon may be a port, or the message of a log line.
  const trimmed = written.replace(/:[\da-f]*$/i, '');
  const address = (WORD.test(text.charAt(end)) ? [trimmed] : [written, trimmed]).find((form) => isIPv6(form));
  if (address === undefined || !/\d/.test(address)) return undefined;

  const span = { start, end: start + address.length };
  const isSlice = /^\d*::\d*$/.test(address) && /[\w\])]\[$|, ?$/.test(text.slice(Math.max(0, start - 2), start));
  if (isSlice && /[\],]/.test(text.charAt(span.end))) return undefined;
  // A generic address is returned too, so that the caller does not try its tail next.
  const isAddress = IN_USE.test(address) || isGenericV6(address) || cueAt(text, span, label)?.topic === 'IP';
  return isAddress ? span : undefined;
}

export const ip: Detector = {
  type: 'IP',
  minDigits: 1,
  find: (target) => concatSpans(findV4(target), findV6(target)),
};
