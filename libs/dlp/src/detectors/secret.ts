import { type Census, censusOf } from '../census.js';
import type { Detector } from '../detector.js';
import { joined, type Span } from '../finding.js';
import { commandPasswordsIn } from './commands.js';
import { cookiesIn } from './cookies.js';
import { credentialsIn } from './credentials.js';
import { loginsIn } from './logins.js';
import { passwordsIn } from './passwords.js';

/** The secrets that are known by a name or by their place, and not by their own form. */
function knownByContext(text: string, key: string, census: Census): Span[] {
  const named = census.mayNameSecret || key !== '' ? passwordsIn({ text, key }) : [];
  if (!census.mayHoldLogin) return named;
  return joined(joined(named, loginsIn(text)), joined(commandPasswordsIn(text), cookiesIn(text)));
}

/** An escape that a password can hold by chance, or that hides a mark which would end it: `\t`, `%26`. */
const ESCAPE = /%[\dA-Fa-f]{2}|\\(?!u[\dA-Fa-f]{4})/;

export const secret: Detector = {
  type: 'SECRET',
  minDigits: 0,
  find: ({ text, key, census }) => joined(knownByContext(text, key, census), credentialsIn(text, census)),
  findInEncoded: (text) =>
    knownByContext(text, '', censusOf(text)).filter(({ start, end }) => ESCAPE.test(text.slice(start - 1, end))),
};
