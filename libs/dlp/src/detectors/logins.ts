import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { isStandIn, looksRandom } from './secret-values.js';

interface Form {
  /** Global. Its one group is the secret, and ends the match. */
  pattern: RegExp;
  isSecret(value: string): boolean;
}

const isPassword = (value: string) => !isStandIn(value);

/** Not the next word of a sentence, nor the name of a signing scheme. */
const isBearerToken = (value: string) =>
  !isStandIn(value) && !value.startsWith('AWS4-') && (/\d/.test(value) || (value.length >= 16 && looksRandom(value)));

const isEncodedLogin = (value: string) => /^[ -9;-~]{2,}:[ -~]*$/.test(Buffer.from(value, 'base64').toString('latin1'));

/** A new form needs its mark in `LOGIN_MARKS`. */
const FORMS: Form[] = [
  {
    // A password may hold an `@` of its own, and a user may be an address. After a port, a `/` starts the path.
    pattern: /:\/\/[^\s/:"'<>?#[]{0,128}:(?!\d{1,5}[/?#,;])((?:[^\s/"<>]{1,256}|[^\s@"<>]{1,128}))(?=@[\w[${<])/g,
    isSecret: isPassword,
  },
  {
    pattern:
      /(?:[Bb]earer|BEARER|uthorization["']?: ?["']?(?:[Tt]oken |ApiKey |Bot )?)[ +]{0,4}([\w.~+/-]{7,}[\w~+/-]={0,2})/g,
    isSecret: isBearerToken,
  },
  {
    pattern: /(?:[Bb]asic|BASIC)[ +]([A-Za-z\d+/]{7,}={0,2})/g,
    isSecret: isEncodedLogin,
  },
  {
    pattern: / (?:-u|--user)(?<=curl\b[^\n]{0,200})[ =]?["']?[^\s:"']{1,64}:([^\s"']{1,256})/g,
    isSecret: isPassword,
  },
  {
    pattern:
      / -p(?:(?<=\b(?:mysql|mariadb)\w{0,8} (?:[^\n|;&]{0,120} )?-p)|(?<=\b(?:sshpass|docker login(?: [^\n|;&]{0,120})?) -p) )["']?([^\s"']{3,256})/g,
    isSecret: isPassword,
  },
  { pattern: /(?:IDENTIFIED BY|identified by) '([^'\n]{1,256})(?=')/g, isSecret: isPassword },
];

/** The secrets in URLs, authorization headers and the logins of common commands. */
export function loginsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const form of FORMS) {
    for (let match = matchAt(form.pattern, text, 0); match; match = form.pattern.exec(text)) {
      const [value = '', end] = [match[1], form.pattern.lastIndex];
      if (form.isSecret(value)) spans.push({ start: end - value.length, end });
    }
  }
  return spans;
}
